package io.mqlab.rocketmq;

import io.mqlab.ability.Sharing;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Target;
import io.mqlab.rocketmq.settings.AccessKeys;
import io.mqlab.rocketmq.settings.SettingRules;
import java.util.Map;
import java.util.Set;

/** Several processes in one run's topics and groups. */
final class RocketSharing implements Sharing {
  private static final Set<String> CONNECTING =
      Set.of("vipChannelEnabled", "useHeartbeatV2", SettingRules.CLUSTER);

  @Override
  public boolean neededToConnect(Setting setting) {
    return AccessKeys.NAMES.contains(setting.key()) || CONNECTING.contains(setting.key());
  }

  @Override
  public Shared connect(Scenario scenario, Target.Running target, String runName, Role role) {
    return RocketSession.open(RocketBroker.clients(scenario, target, runName), Map.of(), role);
  }
}
