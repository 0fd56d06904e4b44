import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/**
 * Serves Iceberg's reference catalog from the current folder, and writes its address to the file
 * "url". Iceberg's own launcher runs the same servlet, but listens on every interface.
 */
class ReferenceServer {
  public static void main(String[] args) throws Exception {
    Map<String, String> properties =
        Map.of(
            "uri", "jdbc:sqlite:catalog.db?synchronous=OFF&busy_timeout=30000",
            "jdbc.schema-version", "V1",
            "jdbc.strict-mode", "true",
            "warehouse", "file://" + Path.of("warehouse").toAbsolutePath());
    JdbcCatalog catalog = new JdbcCatalog(unused -> new LocalFiles(), null, true);
    catalog.initialize("reference", properties);

    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), "/*");
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(context);
    server.start();

    Files.writeString(Path.of("url.partial"), server.getURI().toString());
    Files.move(Path.of("url.partial"), Path.of("url"));
    server.join();
  }

  /** Hadoop's local files would start a process for each one written. */
  static class LocalFiles implements FileIO {
    private static File file(String location) {
      return new File(location.replaceFirst("^file:", ""));
    }

    @Override
    public InputFile newInputFile(String location) {
      return org.apache.iceberg.Files.localInput(file(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
      return org.apache.iceberg.Files.localOutput(file(location));
    }

    @Override
    public void deleteFile(String location) {
      file(location).delete();
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }
}
