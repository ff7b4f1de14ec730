package io.mqlab.rabbitmq.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Target;
import io.mqlab.rabbitmq.client.ClientTls;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a cluster is, and how to get in. */
public record ClusterAccess(
    List<Endpoint> nodes,
    String user,
    String password,
    String virtualHost,
    Optional<ClientTls> tls) {
  public static final int PLAIN_PORT = 5672;
  public static final int TLS_PORT = 5671;

  private static final String FORM = "amqp://USER:PASSWORD@HOST:PORT,HOST:PORT/VIRTUAL_HOST";

  /** A node, under the name that reports give it. */
  public record Endpoint(String name, Address address) {}

  public static ClusterAccess of(Target.Running url, ClientSettings settings) {
    boolean secure = url.scheme().equals("amqps") || settings.on(ClientKey.TLS);
    for (ClientKey store : List.of(ClientKey.TRUST_STORE, ClientKey.KEY_STORE)) {
      settings.refuseIf(
          !secure && settings.has(store) && !settings.off(ClientKey.TLS),
          store,
          "is set, but the URL asks for no TLS. Write amqps://.");
    }
    refuseIf(
        url.location().contains("?"),
        "an AMQP URL takes no query here. Use --set, as in client.connection.heartbeat=10.");
    String[] hostsAndPath = url.location().split("/", 2);
    String path = hostsAndPath.length == 2 ? hostsAndPath[1] : "";
    // "//" is a common way to write the default virtual host.
    refuseIf(
        path.contains("/") && !path.equals("/"),
        "write a slash in the name of a virtual host as %2F.");
    List<Endpoint> nodes =
        Address.inUrl(hostsAndPath[0], secure ? TLS_PORT : PLAIN_PORT, FORM).stream()
            .distinct()
            .map(address -> new Endpoint(address.toString(), address))
            .toList();
    List<String> login = login(url.credentials());
    return new ClusterAccess(
        nodes,
        login.isEmpty() ? settings.text(ClientKey.USERNAME).orElse("guest") : login.get(0),
        login.size() < 2 ? settings.text(ClientKey.PASSWORD).orElse("guest") : login.get(1),
        path.isEmpty() ? settings.text(ClientKey.VIRTUAL_HOST).orElse("/") : unescape(path),
        secure ? Optional.of(ClientTls.of(settings)) : Optional.empty());
  }

  /** The user and the password, as far as they are given. */
  public static List<String> login(@Nullable String escaped) {
    return escaped == null
        ? List.of()
        : Stream.of(escaped.split(":", 2)).map(ClusterAccess::unescape).toList();
  }

  /** The nodes that the setting names, or else all. */
  public List<Endpoint> chosenBy(ClientKey key, ClientSettings settings) {
    List<String> names = nodes.stream().map(Endpoint::name).toList();
    checkNames(key, settings, names);
    return settings.has(key)
        ? settings.list(key).stream().map(name -> nodes.get(names.indexOf(name))).toList()
        : nodes;
  }

  public static void checkNames(ClientKey key, ClientSettings settings, List<String> names) {
    for (String name : settings.list(key)) {
      settings.refuseIf(
          !names.contains(name),
          key,
          "names '" + name + "', and the nodes are " + Words.list(names) + ".");
    }
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return Words.list(nodes.stream().map(node -> node.address().toString()).toList());
  }

  private static String unescape(String text) {
    return Target.Running.unescape(text)
        .orElseThrow(
            () ->
                new BadInputException("the URL holds a % that starts no escape. Write it as %25."));
  }
}
