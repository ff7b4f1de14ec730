package io.mqlab.rocketmq;

import io.mqlab.ability.Sharing;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import io.mqlab.rocketmq.admin.RunTopics;
import io.mqlab.rocketmq.settings.AccessKeys;
import io.mqlab.rocketmq.settings.ClientSettings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Several processes in one run's topics and groups. */
record RocketSharing(Function<Target.Running, String> nameServers) implements Sharing {
  private static final Set<String> CONNECTING = Set.of("vipChannelEnabled", "useHeartbeatV2");

  @Override
  public Settings controlSettings(Settings users) {
    return new Settings(
        users.all().stream()
            .filter(
                it ->
                    AccessKeys.NAMES.contains(it.key())
                        || CONNECTING.contains(it.key())
                        || it.key().equals(RunTopics.CLUSTER))
            .toList());
  }

  @Override
  public Shared connect(Scenario scenario, Target.Running target, String runName, Role role) {
    return RocketSession.open(
        new ClientSettings(scenario, nameServers.apply(target), runName),
        Map.of(),
        Optional.of(role));
  }
}
