package io.mqlab.ability;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SharingTest {
  @Test
  void theControlTopicGetsOnlyTheUsersLoginAndThePromptSettings() {
    Sharing sharing =
        new Sharing() {
          @Override
          public boolean neededToConnect(Setting setting) {
            return setting.key().startsWith("sasl.");
          }

          @Override
          public Map<String, String> promptDelivery() {
            return Map.of("producer.linger.ms", "0");
          }

          @Override
          public Shared connect(
              Scenario scenario, Target.Running target, String runName, Role role) {
            throw new Absent();
          }
        };
    Settings users =
        new Settings(
            List.of(
                new Setting(Scope.PRODUCER, "sasl.mechanism", "PLAIN", "--set", false),
                new Setting(Scope.PRODUCER, "acks", "0", "--set", false),
                new Setting(Scope.PRODUCER, "linger.ms", "900", "--set", false)));

    assertThat(sharing.controlSettings(users).in(Scope.PRODUCER))
        .isEqualTo(Map.of("sasl.mechanism", "PLAIN", "linger.ms", "0"));
  }
}
