package io.mqlab.rocketmq.doctor;

import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.rocketmq.doctor.inspect.RocketInspection;
import io.mqlab.rocketmq.doctor.rules.Rules;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * RocketMQ's doctor.
 *
 * @param clientSettings those with which to reach the cluster that is asked about
 * @param seen for each cluster, the replicas that earlier visits found, by broker. A name server
 *     forgets the dead.
 */
public record RocketDoctor(
    Function<Doctor.Request, ClientSettings> clientSettings,
    Map<String, Map<String, Set<String>>> seen)
    implements Doctor {
  public RocketDoctor(Function<Doctor.Request, ClientSettings> clientSettings) {
    this(clientSettings, new ConcurrentHashMap<>());
  }

  @Override
  public Inspection inspect(Request request) {
    ClientSettings clients = clientSettings.apply(request);
    return RocketInspection.open(
        clients,
        request.duration(),
        seen.computeIfAbsent(clients.nameServers(), any -> new TreeMap<>()),
        Rules::diagnose);
  }
}
