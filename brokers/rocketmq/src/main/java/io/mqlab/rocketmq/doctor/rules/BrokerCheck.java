package io.mqlab.rocketmq.doctor.rules;

import io.mqlab.ability.doctor.GroupedFindings;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.broker.Finding;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import io.mqlab.rocketmq.doctor.inspect.Snapshot.BrokerSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A rule's check of one broker. */
record BrokerCheck(Snapshot cluster, BrokerSet broker, GroupedFindings found, RuleOutput output) {
  /** A rule that checks each broker alone. One that cannot be seen does not hide the others. */
  static Rule<Snapshot> rule(
      String name, BiConsumer<BrokerSet, BrokerCheck> check, String why, String remedy) {
    return new Rule<>(name, (cluster, output) -> each(cluster, output, check).report(why, remedy));
  }

  private static GroupedFindings each(
      Snapshot cluster, RuleOutput output, BiConsumer<BrokerSet, BrokerCheck> check) {
    GroupedFindings found = output.about("broker");
    List<String> reasons = new ArrayList<>();
    for (BrokerSet broker : cluster.brokers()) {
      try {
        check.accept(broker, new BrokerCheck(cluster, broker, found, output));
      } catch (Observed.Unseen e) {
        reasons.add(e.reason());
      }
    }
    if (reasons.size() == cluster.brokers().size()) {
      throw new Observed.Unseen(reasons.isEmpty() ? Snapshot.NO_BROKER : reasons.get(0));
    }
    reasons.forEach(output::notChecked);
    return found;
  }

  void add(Finding.Severity severity, String evidence) {
    add(severity, 0, evidence, null);
  }

  void add(Finding.Severity severity, int weight, String evidence, @Nullable String command) {
    found.add(severity, broker.name(), weight, evidence, command);
  }
}
