package io.mqlab.kafka;

import io.mqlab.ability.Sharing;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Several processes in one run's topics and groups. */
record KafkaSharing(Function<Target.Running, String> bootstrapServers) implements Sharing {
  private static final List<Setting> PROMPT =
      List.of(
          own(Scope.PRODUCER, "acks", "all"),
          own(Scope.PRODUCER, "linger.ms", "0"),
          own(Scope.CONSUMER, "fetch.min.bytes", "1"),
          own(Scope.CONSUMER, "auto.offset.reset", "earliest"));

  @Override
  public Settings controlSettings(Settings users) {
    // Credentials may have been given for one kind of client only. A quota goes by the client id.
    Stream<Setting> connecting =
        users.all().stream()
            .filter(
                it ->
                    it.scope() == Scope.CLIENT
                        ? !it.key().equals("client.id")
                        : it.key().matches("(ssl|sasl|security)\\..*"));
    return new Settings(Stream.concat(connecting, PROMPT.stream()).toList());
  }

  @Override
  public Shared connect(Scenario scenario, Target.Running target, String runName, Role role) {
    return KafkaSession.share(scenario, bootstrapServers.apply(target), runName, role);
  }

  private static Setting own(Scope scope, String key, String value) {
    return new Setting(scope, key, value, "mqlab", false);
  }
}
