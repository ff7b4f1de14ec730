package io.mqlab.lab.agent;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.lab.Commands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One run's nftables table, and no other. Each block is a chain in it. Every rule also asks for an
 * element of the set "lease", which the kernel removes unless it is renewed, so no block outlives a
 * dead or frozen agent for long.
 */
final class Firewall {
  private static final Duration LEASE = Agent.SILENCE.plusSeconds(10);
  private static final Duration RENEW_AFTER = Duration.ofSeconds(10);
  private static final Pattern COUNTER = Pattern.compile("counter packets (\\d+)");
  private static final Pattern ADDRESS = Pattern.compile("[0-9a-f.:]+");

  private final String table = "inet mqlab_" + HexFormat.of().toHexDigits(new Random().nextLong());
  private final UndoLog undo;
  private final Set<Integer> inForce = new HashSet<>();
  private int blocks;
  private Deadline renewal = Clock.SYSTEM.after(Duration.ZERO);

  Firewall(UndoLog undo) {
    this.undo = undo;
  }

  int add(DropRule dropRule, Set<Integer> sshPorts) {
    return add(dropRule, sshPorts, "drop");
  }

  /** Sends the packets to a class of the interface's queueing discipline, and drops none. */
  int classify(DropRule packets, Set<Integer> sshPorts, String htbClass) {
    // Without quotes, nft cannot read a class that a semicolon follows.
    return add(packets, sshPorts, "meta priority set \"" + htbClass + "\"");
  }

  private synchronized int add(DropRule dropRule, Set<Integer> sshPorts, String action) {
    List<String> lines = new ArrayList<>();
    if (blocks == 0) {
      // Adding it first makes the deletion succeed even if a reboot has removed it.
      undo.add(
          "remove the nftables table " + table,
          nft(List.of("add table " + table, "delete table " + table)));
      lines.add("add table " + table);
      lines.add("add set " + table + " lease { type nf_proto; flags timeout; }");
    }
    int number = ++blocks;
    // Before address translation, so that a broker in a container is reached too.
    String hook =
        switch (dropRule.direction()) {
          case FROM_OTHERS -> "prerouting priority -310";
          case TO_OTHERS -> "postrouting priority 90";
          case FROM_STRANGERS -> "input priority -10";
        };
    lines.add("add chain " + chain(number) + " { type filter hook " + hook + "; policy accept; }");
    rules(dropRule, sshPorts, action)
        .forEach(rule -> lines.add("add rule " + chain(number) + " " + rule));
    withNewLease(lines);
    inForce.add(number);
    return number;
  }

  synchronized void remove(int number) {
    Commands.require(nft(List.of("flush chain " + chain(number), "delete chain " + chain(number))));
    inForce.remove(number);
  }

  long matched(int number) {
    Commands.Output listed =
        Commands.run(nft(List.of("list set " + table + " lease", "list chain " + chain(number))));
    Matcher counter = COUNTER.matcher(listed.text());
    return listed.succeeded() && listed.text().contains("elements") && counter.find()
        ? Long.parseLong(counter.group(1))
        : -1;
  }

  synchronized void renewIfDue() {
    if (!inForce.isEmpty() && renewal.passed()) {
      withNewLease(List.of());
    }
  }

  /** Whatever is to be left alone leaves the chain before its last rule. */
  private static List<String> rules(DropRule dropRule, Set<Integer> sshPorts, String action) {
    boolean outward = dropRule.direction() == DropRule.Direction.TO_OTHERS;
    List<String> rules = new ArrayList<>();
    rules.add((outward ? "oif" : "iif") + " lo return");
    rules.add("meta l4proto != tcp return");
    rules.add("tcp sport " + set(sshPorts) + " return");
    rules.add("tcp dport " + set(sshPorts) + " return");
    if (dropRule.direction() == DropRule.Direction.FROM_STRANGERS) {
      rules.add("tcp dport != " + set(dropRule.ports()) + " return");
    } else if (!dropRule.ports().isEmpty()) {
      rules.add(
          "tcp sport != %s tcp dport != %s return"
              .formatted(set(dropRule.ports()), set(dropRule.ports())));
    }
    for (boolean six : List.of(false, true)) {
      List<String> others =
          dropRule.others().stream()
              .filter(it -> it.contains(":") == six)
              .map(Firewall::address)
              .toList();
      String end = (six ? "ip6" : "ip") + (outward ? " daddr " : " saddr ");
      if (dropRule.direction() != DropRule.Direction.FROM_STRANGERS) {
        rules.add(
            (others.isEmpty()
                    ? "meta nfproto " + (six ? "ipv6" : "ipv4")
                    : end + "!= " + set(others))
                + " return");
      } else if (!others.isEmpty()) {
        rules.add(end + set(others) + " return");
      }
    }
    long rate = dropRule.overBytesPerSecond();
    rules.add(
        "meta nfproto @lease"
            + (dropRule.share() < 1
                ? " numgen random mod 1000 < " + Math.round(dropRule.share() * 1000)
                : "")
            + (rate > 0 ? " limit rate over " + rate + " bytes/second" : "")
            + " counter "
            + action);
    return rules;
  }

  /** nft applies all the lines at one moment, or none. */
  private void withNewLease(List<String> lines) {
    String timeout = " timeout " + LEASE.toSeconds() + "s";
    renewal = Clock.SYSTEM.after(RENEW_AFTER);
    Commands.require(
        nft(
            Commands.join(
                lines,
                List.of(
                    "flush set " + table + " lease",
                    "add element %s lease { ipv4%s, ipv6%s }"
                        .formatted(table, timeout, timeout)))));
  }

  private String chain(int number) {
    return table + " block" + number;
  }

  private static List<String> nft(List<String> lines) {
    return Commands.asRoot(List.of(Commands.locate("nft"), String.join("; ", lines)));
  }

  /** Other hosts have told of these, and nft would read anything else as more commands. */
  static String address(String text) {
    if (!ADDRESS.matcher(text).matches()) {
      throw new CannotRunException("'" + text + "' is not an address.");
    }
    return text;
  }

  private static String set(Collection<?> elements) {
    return elements.stream()
        .map(String::valueOf)
        .sorted()
        .collect(Collectors.joining(", ", "{ ", " }"));
  }
}
