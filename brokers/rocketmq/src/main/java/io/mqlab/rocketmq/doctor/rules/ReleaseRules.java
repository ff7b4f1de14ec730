package io.mqlab.rocketmq.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static io.mqlab.rocketmq.doctor.rules.BrokerRules.CONTROLLER;
import static io.mqlab.rocketmq.doctor.rules.BrokerRules.DLEDGER;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.BrokerSet;
import java.util.List;
import java.util.Optional;

/** What certain releases mean for the way that a broker replicates. */
final class ReleaseRules {
  static final List<Rule<Snapshot>> ALL =
      List.of(
          BrokerCheck.rule(
              "controller-defect",
              ReleaseRules::controllerDefect,
              "That can lose acknowledged messages at a failover: " + ControllerDefect.MECHANISM,
              ControllerDefect.REMEDY),
          BrokerCheck.rule(
              "dledger-deprecated",
              ReleaseRules::dledger,
              "RocketMQ 5.5.1 deprecates DLedger, and a later release may remove it.",
              "Plan a move to controller mode, on a release that passes 'mqlab verify rocketmq', as"
                  + " "
                  + ControllerDefect.SAFE_RELEASE
                  + " does."));

  private ReleaseRules() {}

  private static void controllerDefect(BrokerSet broker, BrokerCheck check) {
    if (!broker.on(CONTROLLER) || broker.expectedReplicas() < 2) {
      return;
    }
    // Any replica may be the next master.
    Optional<String> affected = ControllerDefect.among(broker.releases());
    if (affected.isPresent()) {
      check.add(WARNING, "runs RocketMQ " + affected.get() + " in controller mode");
    } else if (broker.releases().isEmpty()) {
      throw new Observed.Unseen("The release of broker " + broker.name() + " is not known.");
    } else if (!broker.releases().stream().allMatch(ControllerDefect::known)) {
      throw new Observed.Unseen(
          ("Broker %s runs a release that mqlab does not know. It may still have the defect that"
                  + " controller mode has had since 5.4.0.")
              .formatted(broker.name()));
    }
  }

  private static void dledger(BrokerSet broker, BrokerCheck check) {
    if (broker.on(DLEDGER)) {
      check.add(INFO, "uses DLedger");
    }
  }
}
