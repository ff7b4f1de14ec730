package io.mqlab.lab.agent;

import io.mqlab.api.CannotRunException;
import io.mqlab.lab.Commands;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Delays what a host sends. An interface gets an htb root with one netem queue for each link. The
 * firewall's rules and lease pick a link's packets, and htb passes all others straight on.
 */
final class Netem {
  // It removes only the run's own root, and succeeds if a reboot has done so already.
  private static final String REMOVE =
      "tc=$1 device=$2 root=$3; shift 3; case $(\"$tc\" qdisc show dev \"$device\") in"
          + " *\"htb $root root\"*) exec \"$@\" qdisc del dev \"$device\" root handle \"$root\";;"
          + " esac";
  // The kernel gives the handle 0: to what it set up itself. ffff: is for what comes in.
  private static final Pattern USERS_OWN = Pattern.compile("(?m)^qdisc (\\S+) (?!0:|ffff:)");
  private static final Pattern DEVICE = Pattern.compile(" dev (\\S+)");
  private static final String UNLIMITED = "rate 100gbit";

  private record Link(String htbClass, List<String> devices, int mark) {}

  private final String root = Integer.toHexString(new Random().nextInt(0x1000, 0x8000)) + ":";
  private final UndoLog undo;
  private final Firewall firewall;
  private final Set<String> rooted = new HashSet<>();
  private final Map<Set<String>, Link> links = new HashMap<>();

  Netem(UndoLog undo, Firewall firewall) {
    this.undo = undo;
    this.firewall = firewall;
  }

  synchronized void set(DropRule packets, Set<Integer> sshPorts, long micros, long jitterMicros) {
    // By default netem drops what is over 1000 packets, and without a rate its jitter reorders.
    String queue =
        "netem limit 1000000 delay %sus %sus %s".formatted(micros, jitterMicros, UNLIMITED);
    Link known = links.get(packets.others());
    if (known != null) {
      known.devices.forEach(it -> tc("qdisc change", it, "parent " + known.htbClass + " " + queue));
      return;
    }
    // A device below this one reads the last hex digit as a priority, and 0 is the ordinary one.
    String htbClass = root + Integer.toHexString(links.size() + 1) + "0";
    List<String> devices = devicesTowards(packets.others());
    for (String device : devices) {
      addRoot(device);
      tc(
          "class add",
          device,
          "parent %s classid %s htb %s burst 16mb cburst 16mb quantum 65536"
              .formatted(root, htbClass, UNLIMITED));
      tc("qdisc add", device, "parent " + htbClass + " " + queue);
    }
    links.put(
        packets.others(),
        new Link(htbClass, devices, firewall.classify(packets, sshPorts, htbClass)));
  }

  /** As {@link Agent#delayed}. */
  synchronized long delayed(Set<String> others) {
    Link link = Objects.requireNonNull(links.get(others));
    // First, so that tc has seen every packet that this counts.
    long picked = firewall.matched(link.mark);
    Pattern counters =
        Pattern.compile(
            "(?s)qdisc netem \\S+ parent "
                + link.htbClass
                + " .*?Sent \\d+ bytes (\\d+) pkt.*?backlog \\S+ (\\d+)p");
    long queued = 0;
    for (String device : link.devices) {
      Matcher found = counters.matcher(show(device));
      if (!found.find()) {
        return -1;
      }
      queued += Long.parseLong(found.group(1)) + Long.parseLong(found.group(2));
    }
    return picked < 0 || (picked > 0 && queued == 0) ? -1 : queued;
  }

  private void addRoot(String device) {
    if (rooted.contains(device)) {
      return;
    }
    Matcher own = USERS_OWN.matcher(show(device));
    if (own.find()) {
      throw new CannotRunException(
          "a delay would replace the queueing discipline %s that was set up on %s. If a dead run left it, see 'mqlab clean'."
              .formatted(own.group(1), device));
    }
    String tc = Commands.locate("tc");
    undo.add(
        "remove the queueing discipline " + root + " from " + device,
        Commands.script(
            REMOVE, Commands.join(List.of(tc, device, root), Commands.asRoot(List.of(tc)))));
    // Unlike "replace", this fails if someone has set up a root meanwhile.
    tc("qdisc add", device, "root handle " + root + " htb");
    rooted.add(device);
  }

  /** A host may have addresses to which this one has no route, and so sends nothing. */
  private static List<String> devicesTowards(Set<String> addresses) {
    return addresses.stream()
        .map(
            it ->
                Commands.run(
                    List.of(Commands.locate("ip"), "route", "get", "to", Firewall.address(it))))
        .filter(Commands.Output::succeeded)
        .flatMap(route -> DEVICE.matcher(route.text()).results().limit(1))
        .map(found -> found.group(1))
        .filter(device -> !device.equals("lo"))
        .distinct()
        .toList();
  }

  private static String show(String device) {
    return Commands.run(List.of(Commands.locate("tc"), "-s", "qdisc", "show", "dev", device))
        .text();
  }

  /** The name of a device has no spaces. */
  private static void tc(String verb, String device, String rest) {
    List<String> words = List.of((verb + " dev " + device + " " + rest).split(" "));
    Commands.Output said =
        Commands.run(Commands.asRoot(Commands.join(List.of(Commands.locate("tc")), words)));
    if (said.text().contains("qdisc kind is unknown")) {
      String kind = words.contains("netem") ? "netem" : "htb";
      throw new CannotRunException(
          "a delay needs %s, which its kernel lacks. Install the module sch_%s."
              .formatted(kind, kind));
    } else if (!said.succeeded()) {
      throw new CannotRunException(
          "a delay needs 'tc " + String.join(" ", words) + "', which failed: " + said.text());
    }
  }
}
