package io.mqlab.kafka.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.kafka.doctor.inspect.KafkaInspection;
import io.mqlab.kafka.doctor.rules.Rules;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Kafka's doctor.
 *
 * @param adminSettings the properties with which to reach the cluster that is asked about
 */
public record KafkaDoctor(Function<Doctor.Request, Map<String, Object>> adminSettings)
    implements Doctor {
  @Override
  public Inspection inspect(Request request) {
    return KafkaInspection.open(adminSettings.apply(request), request, Rules::diagnose);
  }

  @Override
  public Optional<Diagnosis> checkClient(ClientFile file) {
    return ClientRules.check(file);
  }
}
