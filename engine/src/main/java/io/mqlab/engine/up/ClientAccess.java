package io.mqlab.engine.up;

import io.mqlab.api.Address;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.lab.control.ControlFolder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How clients and {@code mqlab fault} reach a cluster that is up.
 *
 * @param url with the login, as the variables may have it too
 * @param lab the socket that takes orders
 * @param environment all of this, as variables
 */
public record ClientAccess(
    String bootstrap, String url, String lab, Map<String, String> environment) {
  static ClientAccess of(OpenCluster cluster, Path socket) {
    String bootstrap =
        cluster.bootstrap().stream().map(Address::toString).collect(Collectors.joining(","));
    Map<String, String> environment = new LinkedHashMap<>();
    environment.put("MQLAB_BOOTSTRAP", bootstrap);
    environment.put("MQLAB_URL", cluster.url());
    environment.put(ControlFolder.VARIABLE, socket.toString());
    environment.putAll(new TreeMap<>(cluster.variables()));
    return new ClientAccess(bootstrap, cluster.url(), socket.toString(), environment);
  }

  /** A word of a command, with {@code {bootstrap}} and {@code {url}} replaced. */
  public String fillIn(String word) {
    return word.replace("{bootstrap}", bootstrap).replace("{url}", url);
  }

  /** Leaves out the login. */
  @Override
  public String toString() {
    return bootstrap;
  }
}
