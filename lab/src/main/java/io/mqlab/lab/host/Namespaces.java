package io.mqlab.lab.host;

import io.mqlab.api.CannotRunException;
import io.mqlab.lab.Commands;
import java.util.ArrayList;
import java.util.List;

/** Whether this machine lets mqlab have namespaces, and how to enter them. */
public sealed interface Namespaces {
  /** Commands run in new network, mount and PID namespaces, and nothing in them outlives it. */
  record Available(List<String> unshare) implements Namespaces {
    public List<String> enter(List<String> command) {
      // unshare may restore the default action for Ctrl-C, so it is ignored again inside.
      return Commands.join(unshare, Commands.builder(command).command());
    }

    /** With no network namespace, for a run whose application needs the machine's own. */
    public Available onThisNetwork() {
      return new Available(unshare.stream().filter(flag -> !flag.equals("--net")).toList());
    }
  }

  /** Why there are none, and how to get them. */
  record Unavailable(String reason, String remedy) implements Namespaces {}

  /** Tries everything that a run will need, in namespaces that vanish at once. */
  static Namespaces probe() {
    if (!System.getProperty("os.name").equals("Linux")) {
      return new Unavailable(
          "this is not Linux", "Run mqlab in a Linux virtual machine or a privileged container.");
    }
    for (String program : List.of("unshare", "nsenter", "ip")) {
      if (Commands.find(program).isEmpty()) {
        return new Unavailable(
            "the program '" + program + "' is missing",
            "Install the package " + (program.equals("ip") ? "iproute2." : "util-linux."));
      }
    }
    List<String> trial =
        Commands.script(
            "\"$1\" link add name x0 type veth peer name x1 && \"$1\" rule add from 10.77.0.2"
                + " blackhole && echo 1 > /proc/sys/net/ipv4/ip_forward",
            List.of(Commands.locate("ip")));
    String error = "";
    // Root needs no user namespace, and inside one it could not read other users' files.
    for (List<String> identity : List.of(List.<String>of(), List.of("--user", "--map-root-user"))) {
      List<String> unshare = new ArrayList<>(List.of(Commands.locate("unshare")));
      unshare.addAll(identity);
      unshare.addAll(List.of("--net", "--mount", "--pid", "--kill-child", "--mount-proc", "--"));
      Available namespaces = new Available(unshare);
      Commands.Output output = Commands.run(namespaces.enter(trial));
      if (output.succeeded()) {
        return namespaces;
      }
      error = output.text();
    }
    return new Unavailable(
        "this machine refuses them (" + error + ")",
        "Run mqlab as root, or allow user namespaces: the sysctls user.max_user_namespaces above 0,"
            + " kernel.unprivileged_userns_clone=1 and"
            + " kernel.apparmor_restrict_unprivileged_userns=0. A container needs --privileged.");
  }

  /** The first thing to do in a run's new namespaces, and refused anywhere else. */
  static void raiseLoopback() {
    // A guard for the machine's own network: a new namespace has no addresses at all.
    if (ProcessHandle.current().pid() != 1
        || !Commands.run(ip("-oneline address show")).equals(new Commands.Output(0, ""))) {
      throw new CannotRunException("refusing to build a network outside mqlab's own namespaces.");
    }
    Commands.require(ip("link set lo up"));
  }

  /** An {@code ip} command. The words are mqlab's own, never a user's. */
  static List<String> ip(String words) {
    return command("ip", words);
  }

  static List<String> command(String program, String words) {
    return Commands.join(List.of(Commands.locate(program)), List.of(words.split(" ")));
  }

  /** Whether they come with the machine's own root, and not one of a user namespace. */
  default boolean asRoot() {
    return this instanceof Available available && !available.unshare().contains("--user");
  }
}
