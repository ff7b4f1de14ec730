package io.mqlab.rabbitmq;

import io.mqlab.api.Address;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Target;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a cluster is, and how to get in. */
record Access(
    List<Endpoint> nodes, String user, String password, String virtualHost, Optional<Tls> tls) {
  static final int PLAIN_PORT = 5672;
  static final int TLS_PORT = 5671;

  /** A node, under the name that reports give it. */
  record Endpoint(String name, Address address) {}

  static Access of(Target.Running url, Options options) {
    boolean secure = url.scheme().equals("amqps") || options.on(Key.TLS);
    for (Key store : List.of(Key.TRUST_STORE, Key.KEY_STORE)) {
      if (!secure && options.has(store) && !options.off(Key.TLS)) {
        throw options.problem(store, "is set, but the URL asks for no TLS. Write amqps://.");
      }
    }
    if (url.location().contains("?")) {
      throw new BadInputException(
          "an AMQP URL takes no query here. Use --set, as in client.connection.heartbeat=10.");
    }
    String[] hostsAndPath = url.location().split("/", 2);
    String path = hostsAndPath.length == 2 ? hostsAndPath[1] : "";
    // "//" is a common way to write the default virtual host.
    if (path.contains("/") && !path.equals("/")) {
      throw new BadInputException("write a slash in the name of a virtual host as %2F.");
    }
    List<Endpoint> nodes =
        Address.parseAll(hostsAndPath[0], secure ? TLS_PORT : PLAIN_PORT)
            .orElseThrow(Access::malformed)
            .stream()
            .distinct()
            .map(address -> new Endpoint(address.toString(), address))
            .toList();
    List<String> login = login(url.credentials());
    return new Access(
        nodes,
        login.isEmpty() ? options.text(Key.USERNAME).orElse("guest") : login.get(0),
        login.size() < 2 ? options.text(Key.PASSWORD).orElse("guest") : login.get(1),
        path.isEmpty() ? options.text(Key.VIRTUAL_HOST).orElse("/") : unescape(path),
        secure ? Optional.of(Tls.of(options)) : Optional.empty());
  }

  /** The user and the password, as far as they are given. */
  static List<String> login(@Nullable String escaped) {
    return escaped == null
        ? List.of()
        : Stream.of(escaped.split(":", 2)).map(Access::unescape).toList();
  }

  /** The nodes that the setting names, or else all. */
  List<Endpoint> chosenBy(Key key, Options options) {
    List<String> names = nodes.stream().map(Endpoint::name).toList();
    checkNames(key, options, names);
    return options.has(key)
        ? options.list(key).stream().map(name -> nodes.get(names.indexOf(name))).toList()
        : nodes;
  }

  static void checkNames(Key key, Options options, List<String> names) {
    for (String name : options.list(key)) {
      if (!names.contains(name)) {
        throw options.problem(
            key, "names '" + name + "', and the nodes are " + Words.list(names) + ".");
      }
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

  private static BadInputException malformed() {
    return new BadInputException(
        "the URL is not of the form amqp://USER:PASSWORD@HOST:PORT,HOST:PORT/VIRTUAL_HOST.");
  }
}
