package io.mqlab.engine.cluster;

import io.mqlab.api.Address;
import io.mqlab.api.deploy.OpenCluster;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * How the user's clients reach a started cluster.
 *
 * @param url with the login, as the variables may have it too
 * @param environment all of this, as variables
 */
public record ClientAccess(String bootstrap, String url, Map<String, String> environment) {
  /** {@code more} are further variables of mqlab's own. */
  public static ClientAccess of(OpenCluster cluster, Map<String, String> more) {
    String bootstrap =
        cluster.bootstrap().stream().map(Address::toString).collect(Collectors.joining(","));
    Map<String, String> environment = new LinkedHashMap<>();
    environment.put("MQLAB_BOOTSTRAP", bootstrap);
    environment.put("MQLAB_URL", cluster.url());
    environment.putAll(more);
    environment.putAll(new TreeMap<>(cluster.variables()));
    return new ClientAccess(bootstrap, cluster.url(), environment);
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
