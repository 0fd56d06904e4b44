import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ExecutorService;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Has eight clients append the Parquet files in a table's data folder, each of one row, one at a
 * time. For each URI, TOKEN and TABLE among its arguments, it prints a line with the seconds that
 * this took and then the first row id of each file.
 */
class AppendTogether {
  private static final int WRITERS = 8;

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < args.length; i += 3) {
      List<Table> tables = new ArrayList<>();
      while (tables.size() < WRITERS) {
        tables.add(load(args[i], args[i + 1], args[i + 2]));
      }
      long start = System.nanoTime();
      append(tables);
      System.out.print((System.nanoTime() - start) / 1e9);
      tables.get(0).refresh();
      for (FileScanTask task : tables.get(0).newScan().planFiles()) {
        System.out.print(" " + task.file().firstRowId());
      }
      System.out.println();
    }
    System.exit(0);
  }

  private static void append(List<Table> tables) throws Exception {
    File[] files = new File(tables.get(0).location().replace("file:", ""), "data").listFiles();
    List<Callable<Void>> writers = new ArrayList<>();
    for (Table table : tables) {
      int first = writers.size();
      writers.add(
          () -> {
            for (int n = first; n < files.length; n += WRITERS) {
              DataFiles.Builder file =
                  DataFiles.builder(table.spec())
                      .withPath("file://" + files[n])
                      .withFileSizeInBytes(files[n].length())
                      .withRecordCount(1);
              table.newFastAppend().appendFile(file.build()).commit();
            }
            return null;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(WRITERS);
    try {
      for (Future<Void> writer : pool.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      pool.shutdown();
    }
  }

  private static Table load(String uri, String token, String name) {
    Map<String, String> properties = Map.of("type", "rest", "uri", uri, "token", token);
    return CatalogUtil.buildIcebergCatalog("lake", properties, new Configuration())
        .loadTable(TableIdentifier.parse(name));
  }
}
