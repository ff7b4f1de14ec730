package io.mqlab.rocketmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static io.mqlab.rocketmq.doctor.rules.BrokerRules.CONTROLLER;
import static io.mqlab.rocketmq.doctor.rules.BrokerRules.DLEDGER;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.BrokerSet;
import java.util.List;

/** Settings under which a broker acknowledges a message that it can still lose. */
final class AcknowledgementRules {
  static final List<Rule<Snapshot>> ALL =
      List.of(
          BrokerCheck.rule(
              "async-flush",
              AcknowledgementRules::flush,
              "A message is acknowledged while it is only in memory, so a power cut on all that"
                  + " have it erases it."
                  + RuleOutput.demonstration("rocketmq-async-flush"),
              "Set flushDiskType=SYNC_FLUSH in the broker's file and restart it, or keep"
                  + " synchronous replicas on separate power."),
          BrokerCheck.rule(
              "async-replication",
              AcknowledgementRules::replication,
              "The master acknowledges messages that a slave lacks, and they are lost with the"
                  + " master."
                  + RuleOutput.demonstration("rocketmq-async-replication"),
              "On every replica, set allAckInSyncStateSet=true in controller mode. Otherwise give"
                  + " the master brokerRole=SYNC_MASTER and inSyncReplicas=2."),
          BrokerCheck.rule(
              "min-insync-replicas",
              AcknowledgementRules::minInSync,
              "A master that has lost its slaves goes on acknowledging with the only copy."
                  + RuleOutput.demonstration("rocketmq-async-replication"),
              "Set minInSyncReplicas=2 and inSyncReplicas=2 on every replica. With only 2 replicas,"
                  + " writes then stop while one is down."));

  private AcknowledgementRules() {}

  private static void flush(BrokerSet broker, BrokerCheck check) {
    if (broker.on(DLEDGER)) {
      check.add(INFO, "uses DLedger, which confirms before it flushes, whatever the settings");
    } else if (broker.setting("flushDiskType").equals("ASYNC_FLUSH")) {
      boolean copied = broker.replicas() > 1 && !acknowledgesAlone(broker);
      check.add(
          copied ? INFO : WARNING,
          "has flushDiskType=ASYNC_FLUSH, and "
              + (copied ? "waits for a slave's copy" : "waits for no other copy"));
    }
  }

  private static boolean acknowledgesAlone(BrokerSet broker) {
    if (broker.on(CONTROLLER) && broker.on("allAckInSyncStateSet")) {
      return false;
    }
    // Before 5.0 there is no inSyncReplicas, and a SYNC_MASTER waits for one slave.
    return broker.setting("brokerRole").equals("ASYNC_MASTER")
        || broker.number("inSyncReplicas", 2) < 2;
  }

  private static void replication(BrokerSet broker, BrokerCheck check) {
    if (broker.on(DLEDGER) || broker.expectedReplicas() < 2) {
      return;
    }
    if (broker.on(CONTROLLER)) {
      if (!broker.on("allAckInSyncStateSet")) {
        String key = "allAckInSyncStateSet";
        String update =
            check
                .cluster()
                .mqadmin("updateBrokerConfig", "-b", broker.address(), "-k", key, "-v", "true");
        check.add(WARNING, 0, "has " + key + "=false", update);
      }
    } else if (broker.setting("brokerRole").equals("SLAVE")) {
      throw new Observed.Unseen("Broker " + broker.name() + " has no master to ask.");
    } else if (acknowledgesAlone(broker)) {
      check.add(
          WARNING,
          "has "
              + (broker.setting("brokerRole").equals("ASYNC_MASTER")
                  ? "brokerRole=ASYNC_MASTER"
                  : "inSyncReplicas=1"));
    }
  }

  private static void minInSync(BrokerSet broker, BrokerCheck check) {
    boolean shrinks = broker.on(CONTROLLER) || broker.on("enableAutoInSyncReplicas");
    if (shrinks
        && broker.expectedReplicas() > 1
        && broker.setting("minInSyncReplicas").equals("1")) {
      check.add(
          WARNING,
          "has minInSyncReplicas=1, with " + Words.count(broker.expectedReplicas(), "replica"));
    }
  }
}
