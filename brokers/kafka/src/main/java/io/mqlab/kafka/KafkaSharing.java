package io.mqlab.kafka;

import io.mqlab.ability.Sharing;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Target;
import io.mqlab.kafka.settings.ClientSettings;
import java.util.Map;
import java.util.Optional;

/** Several processes in one run's topics and groups. */
final class KafkaSharing implements Sharing {
  /** Credentials may have been given for one kind of client only. A quota goes by the client id. */
  @Override
  public boolean neededToConnect(Setting setting) {
    return setting.scope() == Scope.CLIENT
        ? !setting.key().equals("client.id")
        : setting.key().matches(ClientSettings.LOGIN);
  }

  @Override
  public Map<String, String> promptDelivery() {
    return Map.of(
        "producer.acks", "all",
        "producer.linger.ms", "0",
        "consumer.fetch.min.bytes", "1",
        "consumer.auto.offset.reset", "earliest");
  }

  @Override
  public Shared connect(Scenario scenario, Target.Running target, String runName, Role role) {
    return KafkaSession.open(
        KafkaBroker.clients(scenario, target, runName), Optional.empty(), role);
  }
}
