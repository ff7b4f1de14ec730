package io.mqlab.rocketmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Leaders;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.BrokerSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Masters, replicas and disks. */
final class BrokerRules {
  private static final double DISK_MARGIN = 0.05;
  private static final double DLEDGER_WATCH_SECONDS = 6;
  static final String CONTROLLER = "enableControllerMode";
  static final String DLEDGER = "enableDLegerCommitLog";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          new Rule<>("no-master", BrokerRules::noMaster),
          new Rule<>("under-replicated", BrokerRules::outOfSync),
          new Rule<>("single-replica", BrokerRules::single),
          new Rule<>("unclean-election", BrokerRules::unclean),
          new Rule<>("disk-limit", BrokerRules::disk));

  private BrokerRules() {}

  /** One broker that cannot be seen does not hide the others. */
  static GroupedFindings each(
      Snapshot cluster, RuleOutput output, BiConsumer<BrokerSet, GroupedFindings> check) {
    GroupedFindings found = new GroupedFindings("broker");
    List<String> reasons = new ArrayList<>();
    for (BrokerSet broker : cluster.brokers()) {
      try {
        check.accept(broker, found);
      } catch (Observed.Unseen e) {
        reasons.add(String.valueOf(e.getMessage()));
      }
    }
    if (reasons.size() == cluster.brokers().size()) {
      throw new Observed.Unseen(
          reasons.isEmpty() ? "The name server knows no broker." : reasons.get(0));
    }
    reasons.forEach(output::notChecked);
    return found;
  }

  private static void unclean(Snapshot cluster, RuleOutput output) {
    each(
            cluster,
            output,
            (broker, found) -> {
              if (broker.on(CONTROLLER)
                  && "true".equals(broker.controller().get().get("enableElectUncleanMaster"))) {
                found.add(
                    WARNING,
                    broker.name(),
                    0,
                    "has a controller with enableElectUncleanMaster=true");
              }
            })
        .report(
            output,
            "A replica that lacks acknowledged messages can become the master, and they are erased."
                + RuleOutput.demonstration("rocketmq-async-replication"),
            "Set enableElectUncleanMaster=false on every controller.");
  }

  private static void single(Snapshot cluster, RuleOutput output) {
    each(
            cluster,
            output,
            (broker, found) -> {
              if (broker.expectedReplicas() < 2) {
                found.add(
                    WARNING, broker.name(), 0, "has one replica that the name server knows of");
              }
            })
        .report(
            output,
            "A lost disk takes all its messages, and none can be read while it is down.",
            "Start its slaves if it has any, or run three replicas with"
                + " enableControllerMode=true.");
  }

  private static void noMaster(Snapshot cluster, RuleOutput output) {
    each(
            cluster,
            output,
            (broker, found) -> {
              List<Leaders.View> views = broker.views().get();
              if (views.stream().allMatch(it -> it.leader() == null)) {
                found.add(
                    CRITICAL,
                    broker.name(),
                    0,
                    "had no master in the last " + Words.count(views.size(), "look"),
                    cluster.mqadmin("clusterList"));
              }
            })
        .report(
            output,
            "Its queues take no messages.",
            "Start the master, or enough replicas and controllers to elect one.");
  }

  private static void outOfSync(Snapshot cluster, RuleOutput output) {
    each(
            cluster,
            output,
            (broker, found) -> {
              List<Leaders.View> views = broker.views().get();
              if (views.stream()
                  .anyMatch(it -> it.leader() == null || !it.inSync().contains(it.leader()))) {
                throw new Observed.Unseen(
                    "Broker " + broker.name() + " had no master that answered at every look.");
              }
              if (broker.on(DLEDGER) && cluster.seconds() < DLEDGER_WATCH_SECONDS) {
                throw new Observed.Unseen(
                    "DLedger's followers are judged by their progress. Give a longer --duration.");
              }
              int inSync = views.stream().mapToInt(it -> it.inSync().size()).max().orElseThrow();
              int expected = broker.expectedReplicas();
              if (inSync < expected) {
                Leaders.View last = views.get(views.size() - 1);
                List<String> behind =
                    last.replicas().stream().filter(it -> !last.inSync().contains(it)).toList();
                int needed = broker.on(DLEDGER) ? expected / 2 + 1 : broker.neededReplicas();
                found.add(
                    inSync < needed ? CRITICAL : WARNING,
                    broker.name(),
                    expected - inSync,
                    "has "
                        + inSync
                        + " of "
                        + expected
                        + " replicas in sync, and needs "
                        + needed
                        + " to take messages"
                        + (behind.isEmpty() ? "" : "; behind or silent: " + Words.some(behind)),
                    broker.on(DLEDGER)
                        ? null
                        : cluster.mqadmin("haStatus", "-b", broker.address()));
              }
            })
        .report(
            output,
            "New messages have fewer copies than intended, and fewer replicas can take over.",
            "Start the missing replicas, or look at their disks and their link to the master's"
                + " haListenPort.");
  }

  private static void disk(Snapshot cluster, RuleOutput output) {
    each(
            cluster,
            output,
            (broker, found) -> {
              if (broker.diskUsed().isEmpty()) {
                throw new Observed.Unseen("Broker " + broker.name() + " did not report its disk.");
              }
              if (broker.diskUsed().size() < broker.replicas()) {
                output.notChecked("Not every replica of " + broker.name() + " reported its disk.");
              }
              // The broker holds both settings to these bounds.
              double deletes =
                  Math.max(30, Math.min(85, broker.number("diskSpaceCleanForciblyRatio", 85)))
                      / 100.0;
              double refuses =
                  Math.max(35, Math.min(90, broker.number("diskSpaceWarningLevelRatio", 90)))
                      / 100.0;
              double limit = Math.min(deletes, refuses);
              broker
                  .diskUsed()
                  .forEach(
                      (address, used) -> {
                        if (used >= limit - DISK_MARGIN) {
                          found.add(
                              used > limit ? CRITICAL : WARNING,
                              broker.name() + " at " + address,
                              used,
                              "has a disk "
                                  + Words.percent(used)
                                  + " full; it deletes above "
                                  + Words.percent(deletes)
                                  + " and refuses writes above "
                                  + Words.percent(refuses));
                        }
                      });
            })
        .report(
            output,
            "To make room a broker deletes its oldest files, whether or not their messages have"
                + " been read.",
            "Enlarge the disk, or lower fileReservedTime as far as the slowest group allows.");
  }
}
