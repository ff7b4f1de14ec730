package io.mqlab.rabbitmq.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.rabbitmq.doctor.inspect.RabbitInspection;
import io.mqlab.rabbitmq.doctor.rules.Rules;
import java.util.Optional;

/** RabbitMQ's doctor. */
public final class RabbitDoctor implements Doctor {
  @Override
  public Inspection inspect(Request request) {
    return new RabbitInspection(request, Rules::diagnose);
  }

  @Override
  public Optional<Diagnosis> checkClient(ClientFile file) {
    return ClientRules.check(file);
  }
}
