import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;

/**
 * Appends to two tables for a number of seconds, through one client that has a credential and one
 * that has only a token. Prints how many commits each made.
 */
record KeepCommitting(String uri, String warehouse) {
  public static void main(String[] args) throws Exception {
    KeepCommitting server = new KeepCommitting(args[0], args[1]);
    String credential = args[2];
    Table byCredential = server.load("credential", credential);
    List<Table> tables = List.of(byCredential, server.load("token", server.token(credential)));

    int commits = 0;
    append(tables, commits++);
    Instant end = Instant.now().plusSeconds(Long.parseLong(args[3]));
    while (Instant.now().isBefore(end)) {
      Thread.sleep(500);
      append(tables, commits++);
    }
    append(tables, commits++);
    System.out.println(commits);
  }

  private static void append(List<Table> tables, int number) {
    for (Table table : tables) {
      DataFiles.Builder file =
          DataFiles.builder(table.spec())
              .withPath(table.location() + "/data/" + number + ".parquet")
              .withFileSizeInBytes(1)
              .withRecordCount(1);
      table.newFastAppend().appendFile(file.build()).commit();
    }
  }

  private Table load(String property, String value) {
    Map<String, String> properties =
        Map.of("type", "rest", "uri", uri, "warehouse", warehouse, property, value);
    return CatalogUtil.buildIcebergCatalog(property, properties, new Configuration())
        .loadTable(TableIdentifier.of("shop", "by_" + property));
  }

  private String token(String credential) throws Exception {
    try (RESTClient client =
        HTTPClient.builder(Map.of()).uri(uri).withAuthSession(AuthSession.EMPTY).build()) {
      return OAuth2Util.fetchToken(
              client, Map.of(), credential, "catalog", "v1/oauth/tokens", Map.of())
          .token();
    }
  }
}
