package io.mqlab.kafka.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.kafka.doctor.inspect.KafkaInspection;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.rules.BatchRules;
import io.mqlab.kafka.doctor.rules.LagRules;
import io.mqlab.kafka.doctor.rules.LoadRules;
import io.mqlab.kafka.doctor.rules.PartitionRules;
import io.mqlab.kafka.doctor.rules.PlacementRules;
import io.mqlab.kafka.doctor.rules.ReplicaRules;
import io.mqlab.kafka.doctor.rules.TopicRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Kafka's doctor.
 *
 * @param adminSettings the properties with which to reach the cluster of a visit
 */
public record KafkaDoctor(Function<Doctor.Request, Map<String, Object>> adminSettings)
    implements Doctor {
  public static final List<Rule<Snapshot>> RULES =
      Stream.of(
              ReplicaRules.ALL,
              LagRules.ALL,
              PartitionRules.ALL,
              LoadRules.ALL,
              PlacementRules.ALL,
              TopicRules.CHOICES,
              TopicRules.LAYOUT,
              BatchRules.ALL)
          .flatMap(List::stream)
          .toList();

  @Override
  public Inspection inspect(Request request) {
    return KafkaInspection.open(adminSettings.apply(request), request);
  }

  @Override
  public Optional<Diagnosis> checkClient(ClientFile file) {
    return ClientRules.check(file);
  }
}
