package io.mqlab.lab.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Io;
import io.mqlab.lab.Commands;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A node in a network namespace of its own, on its own subnet behind mqlab's namespace. */
final class NamespaceHost extends LocalHost {
  static final String INNER_LINK = "eth0";
  // A namespace inherits the machine's filter, which would make a one-way cut drop both ways.
  static final String NO_PATH_FILTER =
      "for each in all default; do echo 0 > /proc/sys/net/ipv4/conf/$each/rp_filter; done";
  private static final String ALL_NODES = "10.77.0.0/16";

  private final int subnet;
  // A namespace lasts as long as a process is in it. This one outlives the node's restarts.
  private final Process keeper;

  NamespaceHost(String name, Path scratch, int subnet) {
    super(name, scratch);
    this.subnet = subnet;
    this.keeper = startKeeper();
    String gateway = gateway();
    Commands.require(enter(Commands.script(NO_PATH_FILTER, List.of())));
    Commands.require(
        Namespaces.ip(
            "link add name " + link() + " type veth peer name eth0 netns " + keeper.pid()));
    Commands.require(Namespaces.ip("address add " + gateway + "/24 dev " + link()));
    Commands.require(Namespaces.ip("link set dev " + link() + " up"));
    for (String step :
        List.of(
            "link set lo up",
            "address add " + address() + "/24 dev eth0",
            "link set eth0 up",
            "route add " + ALL_NODES + " via " + gateway)) {
      Commands.require(enter(Namespaces.ip(step)));
    }
  }

  @Override
  public String address() {
    return "10.77." + subnet + ".2";
  }

  @Override
  public List<String> enter(List<String> command) {
    return Commands.join(
        List.of(Commands.locate("nsenter"), "--net=/proc/" + keeper.pid() + "/ns/net", "--"),
        command);
  }

  /** mqlab's own address on the node's subnet, from which the clients connect. */
  String gateway() {
    return "10.77." + subnet + ".1";
  }

  /** The interface, in mqlab's namespace, on which this node's packets arrive. */
  String link() {
    return "to-" + name();
  }

  private static Process startKeeper() {
    List<String> keep =
        Commands.join(
            List.of(Commands.locate("unshare"), "--net"),
            Commands.script("echo; read -r _", List.of()));
    try {
      Process keeper = Commands.builder(keep).start();
      if (keeper.getInputStream().read() < 0) {
        throw new IOException(new String(keeper.getErrorStream().readAllBytes(), UTF_8).strip());
      }
      return keeper;
    } catch (IOException e) {
      throw Io.failure("make a network namespace", e);
    }
  }
}
