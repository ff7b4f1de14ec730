package io.mqlab.rabbitmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.ability.doctor.ShellWords;
import io.mqlab.api.Words;
import io.mqlab.rabbitmq.doctor.inspect.ApiListing.Kind;
import io.mqlab.rabbitmq.doctor.inspect.QueueSnapshot;
import io.mqlab.rabbitmq.doctor.inspect.Snapshot;
import io.mqlab.rabbitmq.doctor.inspect.WatchedItem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How many queues there are, of what kind, and where. */
final class LayoutRules {
  private static final double HOT_SHARE = 0.9;
  private static final double HOT_RATE = 5000;
  private static final int MANY_CORES = 4;
  private static final int FEWEST_LEADERS = 10;
  private static final double LEADERS_OVER_FAIR = 1.5;
  private static final double DEVIATIONS = 3;
  private static final long NOTED_QUEUES_EACH = 1000;
  private static final long WARNED_QUEUES_EACH = 10_000;
  private static final int MOST_PRIORITIES = 5;
  private static final int WARNED_PRIORITIES = 10;
  private static final Pattern TEMPORARY_NAME =
      Pattern.compile("(?i)^amq\\.gen-|(^|[._-])(te?mp|reply|anonymous)([._-]|$)");

  static final Rule<Snapshot> PRIORITIES = new Rule<>("many-priorities", LayoutRules::priorities);
  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("hot-queue", LayoutRules::hot),
          new Rule<>("leader-skew", LayoutRules::leaders),
          new Rule<>("many-queues", LayoutRules::tooMany),
          new Rule<>("abandoned-queue", LayoutRules::abandoned),
          PRIORITIES);

  private LayoutRules() {}

  private static void hot(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    Map<String, Long> cores =
        cluster.runningNodes().stream()
            .collect(Collectors.toMap(it -> it.text("name"), it -> it.number("processors")));
    List<QueueSnapshot> queues = cluster.queues(output, QueueSnapshot.READY);
    double all = queues.stream().mapToDouble(it -> it.item().published()).sum();
    for (QueueSnapshot queue : queues) {
      double rate = queue.item().published();
      if (queue.is("stream") || rate < HOT_RATE || rate < HOT_SHARE * all) {
        continue;
      }
      long its = cores.getOrDefault(queue.leader(), 0L);
      if (its == 0) {
        output.notChecked("The number of cores of " + queue.leader() + " is not known.");
      } else if (its >= MANY_CORES) {
        long slowed =
            cluster.clients(Kind.CONNECTIONS).stream()
                .filter(it -> it.always("state", "flow"))
                .count();
        output.add(
            slowed > 0 ? WARNING : INFO,
            "queue " + queue.name(),
            ("It takes %s, %s of all messages, on a node with %s cores. Flow control held back %s"
                    + " throughout.")
                .formatted(
                    Words.rate(rate),
                    Words.percent(rate / all),
                    its,
                    Words.count(slowed, "connection")),
            "A queue is one process, so it uses about one core however many there are.",
            ("Spread the messages over up to %s queues, as with an x-consistent-hash exchange,"
                    + " which keeps the order within each routing key.")
                .formatted(its),
            ShellWords.command("rabbitmq-plugins", "enable", "rabbitmq_consistent_hash_exchange"));
      }
    }
  }

  private static void leaders(Snapshot cluster, RuleOutput output) {
    long nodes = cluster.runningNodes().stream().filter(it -> !it.is("being_drained")).count();
    List<QueueSnapshot> queues =
        cluster.queues(output).stream()
            .filter(it -> !it.temporary() && !it.leader().isEmpty())
            .toList();
    if (nodes < 2 || queues.size() < FEWEST_LEADERS) {
      return;
    }
    double fair = (double) queues.size() / (double) nodes;
    // What placing each queue at random would give.
    double deviation = Math.sqrt(fair * (1 - 1.0 / (double) nodes));
    Map<String, List<QueueSnapshot>> byLeader =
        queues.stream().collect(Collectors.groupingBy(QueueSnapshot::leader));
    for (String node : new TreeSet<>(byLeader.keySet())) {
      List<QueueSnapshot> led = byLeader.getOrDefault(node, List.of());
      if (led.size() >= Math.max(LEADERS_OVER_FAIR * fair, fair + DEVIATIONS * deviation)) {
        boolean movable = led.stream().anyMatch(it -> !it.is("classic") || it.hasAny("ha-mode"));
        output.add(
            WARNING,
            node,
            "%s leads %s of %s, where an even share among %s nodes is %s."
                .formatted(
                    node,
                    Words.count(led.size()),
                    Words.count(queues.size(), "queue"),
                    nodes,
                    Words.count(Math.round(fair))),
            "All of a queue's traffic passes through its leader, so this node fills up" + " first.",
            "Set queue_leader_locator = balanced in rabbitmq.conf for new queues."
                + " Replicated queues can be rebalanced; a classic queue with one copy must"
                + " be declared anew.",
            movable ? ShellWords.command("rabbitmq-queues", "rebalance", "all") : null);
      }
    }
  }

  private static void tooMany(Snapshot cluster, RuleOutput output) {
    long queues = cluster.total("queues");
    int nodes = Math.max(1, cluster.nodes().size());
    if (queues / nodes >= NOTED_QUEUES_EACH) {
      output.add(
          queues / nodes >= WARNED_QUEUES_EACH ? WARNING : INFO,
          "cluster",
          "There are " + Words.count(queues, "queue") + " on " + Words.count(nodes, "node") + ".",
          "Each takes memory and reports statistics even when idle, and lengthens a node's start.",
          "Delete unused queues, give short-lived ones x-expires, and let clients share queues.");
    }
  }

  private static void abandoned(Snapshot cluster, RuleOutput output) {
    cluster.needRates();
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output, "consumers", QueueSnapshot.POLICY)) {
      WatchedItem item = queue.item();
      boolean unread =
          item.throughout()
              && item.highest("consumers") == 0
              && queue.delivered() == 0
              && item.rate("message_stats.get_empty") == 0;
      if (unread
          && !queue.temporary()
          && !queue.keepsMessages()
          && !queue.hasAny("expires")
          && TEMPORARY_NAME.matcher(item.text("name")).find()) {
        // Only the client that declared it was told the name that the broker made up. Any other
        // queue may hold real data, which expiry would delete.
        boolean serverNamed = item.text("name").startsWith("amq.gen-");
        found.add(
            serverNamed ? WARNING : INFO,
            queue.name(),
            (double) queue.messages(),
            "is named like a temporary queue, holds "
                + Words.count(queue.messages(), "message")
                + ", was not read, and is neither exclusive, auto-delete nor set to expire",
            serverNamed
                ? queue.setPolicy(it -> it.put("expires", Duration.ofDays(1).toMillis()))
                : null);
      }
    }
    found.report(
        "Nothing will ever remove it, and while it is bound it collects messages.",
        "Declare temporary queues exclusive or auto-delete, or set expires, which deletes an unused"
            + " queue with its messages.");
  }

  private static void priorities(Snapshot cluster, RuleOutput output) {
    GroupedFindings found = output.about("queue");
    for (QueueSnapshot queue : cluster.queues(output)) {
      int levels = queue.setting("max-priority").asInt();
      if (queue.is("classic") && levels > MOST_PRIORITIES) {
        found.add(
            levels > WARNED_PRIORITIES ? WARNING : INFO,
            queue.name(),
            levels,
            "has x-max-priority=" + levels);
      }
    }
    found.report(
        "Each level is a queue of its own inside, and costs memory and CPU even when empty.",
        "Declare the queue anew with x-max-priority="
            + MOST_PRIORITIES
            + " or less; a policy cannot change it.");
  }
}
