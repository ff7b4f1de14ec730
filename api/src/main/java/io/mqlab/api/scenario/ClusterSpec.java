package io.mqlab.api.scenario;

import io.mqlab.api.Address;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster to start, or what is known of the user's.
 *
 * @param controllers controllers on nodes of their own; with 0 they share the brokers' nodes
 * @param version absent when the broker comes from {@code home}, or is the user's own
 * @param dataDir the folder in which the nodes' scratch folder is made
 * @param tls whether clients reach the started cluster over TLS
 * @param jmx where the metrics of the user's brokers are
 * @param managementUrl the HTTP API of the user's cluster; it may hold a password
 */
public record ClusterSpec(
    int nodes,
    int controllers,
    @Nullable String version,
    @Nullable Path home,
    Timeouts timeouts,
    @Nullable Path dataDir,
    boolean tls,
    List<Address> jmx,
    @Nullable String managementUrl,
    Hosts hosts,
    Zones zones) {

  ClusterSpec of(Release release) {
    return new ClusterSpec(
        nodes,
        controllers,
        release.version(),
        release.home(),
        timeouts,
        dataDir,
        tls,
        jmx,
        managementUrl,
        hosts,
        zones);
  }

  public List<String> brokerNames() {
    return numbered("n", nodes);
  }

  public List<String> controllerNames() {
    return numbered("c", controllers);
  }

  public List<String> nodeNames() {
    return Stream.concat(brokerNames().stream(), controllerNames().stream()).toList();
  }

  static List<String> numbered(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(number -> prefix + number).toList();
  }
}
