#include <array>
#include <utility>

#include "fixtures.h"
#include "iceberg/primitive_type.h"
#include "iceberg/transform.h"

namespace tarn::iceberg {
namespace {

using testing::HasSubstr;
using TextPair = std::pair<const char*, const char*>;

TEST(PrimitiveType, PrintsAsJavaDoes) {
  for (const auto& [given, printed] :
       {TextPair{"LONG", "long"},
        {"timestamptz_ns", "timestamptz_ns"},
        {"variant", "variant"},
        {"decimal( 38 ,2)", "decimal(38, 2)"},
        {"Fixed[ 16 ]", "fixed[16]"},
        {"geometry(ogc:crs84)", "geometry"},
        {"geometry( srid:4326 )", "geometry(srid:4326)"},
        {"geography(OGC:CRS84,Karney)", "geography(OGC:CRS84, karney)"},
        {"geography(srid:4269)", "geography(srid:4269)"}}) {
    EXPECT_EQ(ToString(Must(ParsePrimitiveType(given))), printed);
  }
}

TEST(PrimitiveType, RefusesBadNames) {
  for (const char* name : {"", "bigint", "int(3)", "decimal", "decimal(9)", "decimal(9,-1)",
                           "decimal[9,2]", "fixed", "fixed(4)", "fixed[4294967296]", "geometry()",
                           "geometry(a)b)", "geography(a,straight)", "struct"}) {
    EXPECT_THAT(ParsePrimitiveType(name), IsInvalid("Cannot parse type")) << name;
  }
  EXPECT_THAT(ParsePrimitiveType("decimal(39,0)"), IsInvalid("larger than 38"));
}

Result<TableMetadata> WithDefault(std::string_view type, std::string_view value) {
  return Create(SchemaJson(Column(1, "c", type, fmt::format(R"(,"initial-default":{})", value))),
                "", 3);
}

TEST(DefaultValue, IsStoredInJavasSpelling) {
  using Row = std::array<const char*, 3>;
  for (const auto& [type, given, stored] :
       {Row{"boolean", "false", "false"},
        {"long", "-9223372036854775808", "-9223372036854775808"},
        {"double", "1E2", "100.0"},
        {"float", "0.123456789012", "0.12345679"},
        {"decimal(9,2)", R"("+001.50")", R"("1.50")"},
        {"decimal(9,2)", R"("-.05")", R"("-0.05")"},
        {"decimal(20,10)", R"("-0E-10")", R"("0.0000000000")"},
        {"decimal(9,0)", R"("12")", R"("12")"},
        {"date", R"("2024-02-29")", R"("2024-02-29")"},
        {"time", R"("10:20")", R"("10:20:00")"},
        {"time", R"("10:20:30.1234009")", R"("10:20:30.1234")"},
        {"timestamp", R"("2024-01-01T00:00:00.000000")", R"("2024-01-01T00:00:00")"},
        {"timestamptz_ns", R"("2024-01-01T00:00:00.000000001Z")",
         R"("2024-01-01T00:00:00.000000001+00:00")"},
        {"uuid", R"("F79C3E09-677C-4BBD-A479-3F349CB785E7")",
         R"("f79c3e09-677c-4bbd-a479-3f349cb785e7")"},
        {"fixed[2]", R"("0aff")", R"("0AFF")"},
        {"binary", R"("")", R"("")"},
        {"string", R"("a\"b\n")", R"("a\"b\n")"}}) {
    EXPECT_THAT(SerializeTableMetadata(Reloaded(Must(WithDefault(type, given)))),
                HasSubstr(fmt::format(R"("initial-default":{}}})", stored)));
  }
}

TEST(DefaultValue, MustBeOneThatJavaCanLoad) {
  for (const auto& [type, value] : {TextPair{"int", "2147483648"},
                                    {"int", "1.0"},
                                    {"int", "null"},
                                    {"double", "1"},
                                    {"float", "1e39"},
                                    {"boolean", R"("true")"},
                                    {"string", "1"},
                                    {"decimal(9,2)", R"("1.5")"},
                                    {"decimal(9,2)", "1.50"},
                                    {"decimal(9,0)", R"(".")"},
                                    {"date", R"("2023-02-29")"},
                                    {"time", R"("24:00:00")"},
                                    {"time", R"("10:20:30.1234567890")"},
                                    {"timestamp", R"("2024-01-01T00:00:00Z")"},
                                    {"timestamptz", R"("2024-01-01T00:00:00+01:00")"},
                                    {"timestamp_ns", R"("2263-01-01T00:00:00")"},
                                    {"uuid", R"("f79c3e09")"},
                                    {"fixed[2]", R"("0a")"},
                                    {"binary", R"("abc")"},
                                    {"binary", R"("zz")"},
                                    {"variant", R"("00")"},
                                    {"geometry", R"x("POINT (1 2)")x"},
                                    {R"({"type":"struct","fields":[]})", "{}"}}) {
    EXPECT_THAT(WithDefault(type, value), IsInvalid("Invalid initial-default for")) << value;
  }
}

TEST(Transform, PrintsInLowerCaseUnlessUnknown) {
  for (const auto& [given, printed] : {TextPair{"Identity", "identity"},
                                       {"BUCKET[016]", "bucket[16]"},
                                       {"truncate[4]", "truncate[4]"},
                                       {"zOrder", "zOrder"},
                                       {"bucket", "bucket"},
                                       {"day[3]", "day[3]"}}) {
    EXPECT_EQ(ToString(Must(ParseTransform(given))), printed);
  }
  EXPECT_EQ(Must(ParseTransform("bucket[-1]")).kind, Transform::Kind::kUnknown);
  EXPECT_THAT(ParseTransform("bucket[0]"), IsInvalid("must be > 0"));
  EXPECT_THAT(ParseTransform("other[2147483648]"), IsInvalid("too large"));
}

Status Fits(const TextPair& pair) {
  return CheckSourceType(Must(ParseTransform(pair.first)), Must(ParsePrimitiveType(pair.second)));
}

TEST(Transform, TakesOnlyItsSourceTypes) {
  for (const TextPair& pair : {TextPair{"identity", "double"},
                               {"bucket[2]", "uuid"},
                               {"day", "date"},
                               {"truncate[2]", "decimal(9,2)"},
                               {"hour", "timestamp_ns"},
                               {"void", "variant"},
                               {"zorder", "boolean"}}) {
    EXPECT_THAT(Fits(pair), IsOk());
  }
  for (const TextPair& pair : {TextPair{"identity", "geometry"},
                               {"identity", "variant"},
                               {"hour", "date"},
                               {"bucket[2]", "float"},
                               {"truncate[2]", "fixed[4]"},
                               {"year", "time"}}) {
    EXPECT_THAT(Fits(pair), IsInvalid("Invalid source type")) << pair.first;
  }
}

}  // namespace
}  // namespace tarn::iceberg
