import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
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
            "type", "jdbc",
            "uri", "jdbc:sqlite:catalog.db?synchronous=OFF&busy_timeout=30000",
            "jdbc.schema-version", "V1",
            "jdbc.strict-mode", "true",
            "warehouse", "file://" + Path.of("warehouse").toAbsolutePath());
    Catalog catalog = CatalogUtil.buildIcebergCatalog("reference", properties, new Configuration());

    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(catalog)), "/*");
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(context);
    server.start();

    Files.writeString(Path.of("url.partial"), server.getURI().toString());
    Files.move(Path.of("url.partial"), Path.of("url"));
    server.join();
  }
}
