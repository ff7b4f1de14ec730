package io.mqlab.kafka;

import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Remarks;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.doctor.RunRemarks;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** What the doctor makes of a run's traffic, and whether its topics changed under it. */
record SessionRemarks(RunTopics topics, Map<String, String> settings) implements Remarks {
  @Override
  public List<Finding> findings(Instant start) {
    ClientSettings clients = topics.clients();
    Map<TopicPartition, Long> starts = new HashMap<>();
    topics.knownPartitions().forEach(it -> starts.put(it, topics.firstOffset(it)));
    Remarks doctor =
        new RunRemarks(clients.scenario(), topics.admin(), clients.admin(), settings, starts);
    List<Finding> findings = new ArrayList<>(doctor.findings(start));
    if (starts.size() > topics.firstOffsets().size()) {
      findings.add(growth(topics.firstOffsets().size(), starts.size()));
    }
    return findings;
  }

  private Finding growth(int before, int after) {
    String grew = "The partitions grew from " + before + " to " + after + " during the run.";
    Object policy = topics.clients().consumer(0).get("auto.offset.reset");
    if ("earliest".equals(policy) || topics.clients().scenario().load().consumers() == 0) {
      return new Finding("partitions-added", Finding.Severity.INFO, "topics", grew, null);
    }
    return new Finding(
        "partitions-added",
        Finding.Severity.WARNING,
        "consumers",
        ("%s mqlab's consumers read the new ones from their start. With auto.offset.reset=%s, an"
                + " application can miss what is written to them before it finds them.")
            .formatted(grew, policy),
        "Set auto.offset.reset=earliest, or commit offset 0 for each new partition.");
  }
}
