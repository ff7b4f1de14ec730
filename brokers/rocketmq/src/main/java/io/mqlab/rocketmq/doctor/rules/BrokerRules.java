package io.mqlab.rocketmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Leaders;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.BrokerSet;
import java.util.List;
import java.util.Map;

/** Masters, replicas and disks. */
final class BrokerRules {
  private static final double DISK_MARGIN = 0.05;
  private static final double DLEDGER_WATCH_SECONDS = 6;
  static final String CONTROLLER = "enableControllerMode";
  static final String DLEDGER = "enableDLegerCommitLog";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          BrokerCheck.rule(
              "no-master",
              BrokerRules::noMaster,
              "Its queues take no messages.",
              "Start the master, or enough replicas and controllers to elect one."),
          BrokerCheck.rule(
              "under-replicated",
              BrokerRules::outOfSync,
              "New messages have fewer copies than intended, and fewer replicas can take over.",
              "Start the missing replicas, or look at their disks and their link to the master's"
                  + " haListenPort."),
          BrokerCheck.rule(
              "single-replica",
              BrokerRules::single,
              "A lost disk takes all its messages, and none can be read while it is down.",
              "Start its slaves if it has any, or run three replicas with"
                  + " enableControllerMode=true."),
          BrokerCheck.rule(
              "unclean-election",
              BrokerRules::unclean,
              "A replica that lacks acknowledged messages can become the master, and they are"
                  + " erased."
                  + RuleOutput.demonstration("rocketmq-async-replication"),
              "Set enableElectUncleanMaster=false on every controller."),
          BrokerCheck.rule(
              "disk-limit",
              BrokerRules::disk,
              "To make room a broker deletes its oldest files, whether or not their messages have"
                  + " been read.",
              "Enlarge the disk, or lower fileReservedTime as far as the slowest group allows."));

  private BrokerRules() {}

  private static void unclean(BrokerSet broker, BrokerCheck check) {
    if (broker.on(CONTROLLER)
        && "true".equals(broker.controller().get().get("enableElectUncleanMaster"))) {
      check.add(WARNING, "has a controller with enableElectUncleanMaster=true");
    }
  }

  private static void single(BrokerSet broker, BrokerCheck check) {
    if (broker.expectedReplicas() < 2) {
      check.add(WARNING, "has one replica that the name server knows of");
    }
  }

  private static void noMaster(BrokerSet broker, BrokerCheck check) {
    List<Leaders.View> views = broker.views().get();
    if (views.stream().allMatch(it -> it.leader() == null)) {
      String evidence = "had no master in the last " + Words.count(views.size(), "look");
      check.add(CRITICAL, 0, evidence, check.cluster().mqadmin("clusterList"));
    } else if (views.get(views.size() - 1).leader() == null) {
      check.add(
          WARNING, 0, "lost its master during the watch", check.cluster().mqadmin("clusterList"));
    }
  }

  private static void outOfSync(BrokerSet broker, BrokerCheck check) {
    List<Leaders.View> views = broker.views().get();
    int expected = broker.expectedReplicas();
    // Every replica that is up reports its disk.
    int silent = expected - broker.diskUsed().size();
    if (views.stream().anyMatch(it -> it.leader() == null || !it.inSync().contains(it.leader()))) {
      // Only a master knows who is in sync, but a failover must not hide the death that caused it.
      if (silent > 0 && views.stream().anyMatch(it -> it.leader() != null)) {
        String evidence = "has %s of %s replicas that do not answer".formatted(silent, expected);
        check.add(CRITICAL, silent, evidence, check.cluster().mqadmin("clusterList"));
        return;
      }
      throw new Observed.Unseen(
          "Broker " + broker.name() + " had no master that answered at every look.");
    }
    if (broker.on(DLEDGER) && check.cluster().seconds() < DLEDGER_WATCH_SECONDS) {
      throw new Observed.Unseen(
          "DLedger's followers are judged by their progress. Give a longer --duration.");
    }
    int inSync = views.stream().mapToInt(it -> it.inSync().size()).max().orElseThrow();
    if (inSync < expected) {
      Leaders.View last = views.get(views.size() - 1);
      List<String> behind =
          last.replicas().stream().filter(it -> !last.inSync().contains(it)).toList();
      int needed = broker.on(DLEDGER) ? expected / 2 + 1 : broker.neededReplicas();
      String evidence =
          "has %s of %s replicas in sync, and needs %s to take messages%s"
              .formatted(
                  inSync,
                  expected,
                  needed,
                  behind.isEmpty() ? "" : "; behind or silent: " + Words.some(behind));
      String command =
          broker.on(DLEDGER) ? null : check.cluster().mqadmin("haStatus", "-b", broker.address());
      check.add(
          inSync < needed || silent > 0 ? CRITICAL : WARNING, expected - inSync, evidence, command);
    }
  }

  private static void disk(BrokerSet broker, BrokerCheck check) {
    if (broker.diskUsed().isEmpty()) {
      throw new Observed.Unseen("Broker " + broker.name() + " did not report its disk.");
    }
    if (broker.diskUsed().size() < broker.replicas()) {
      check.output().notChecked("Not every replica of " + broker.name() + " reported its disk.");
    }
    // The broker holds both settings to these bounds.
    double deletes =
        Math.max(30, Math.min(85, broker.number("diskSpaceCleanForciblyRatio", 85))) / 100.0;
    double refuses =
        Math.max(35, Math.min(90, broker.number("diskSpaceWarningLevelRatio", 90))) / 100.0;
    double limit = Math.min(deletes, refuses);
    for (Map.Entry<String, Double> disk : broker.diskUsed().entrySet()) {
      double used = disk.getValue();
      if (used >= limit - DISK_MARGIN) {
        String subject = broker.name() + " at " + disk.getKey();
        String evidence =
            "has a disk %s full; it deletes above %s and refuses writes above %s"
                .formatted(Words.percent(used), Words.percent(deletes), Words.percent(refuses));
        check.found().add(used > limit ? CRITICAL : WARNING, subject, used, evidence);
      }
    }
  }
}
