package io.mqlab.rocketmq.doctor;

import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.rocketmq.doctor.inspect.RocketInspection;
import io.mqlab.rocketmq.doctor.rules.Rules;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.util.function.Function;

/**
 * RocketMQ's doctor.
 *
 * @param clientSettings those with which to reach the cluster that is asked about
 */
public record RocketDoctor(Function<Doctor.Request, ClientSettings> clientSettings)
    implements Doctor {
  @Override
  public Inspection inspect(Request request) {
    return RocketInspection.open(
        clientSettings.apply(request), request.duration(), Rules::diagnose);
  }
}
