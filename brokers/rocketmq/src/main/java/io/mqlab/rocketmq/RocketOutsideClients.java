package io.mqlab.rocketmq;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.rocketmq.admin.OpenRocket;
import io.mqlab.rocketmq.deploy.RocketDeployment;
import io.mqlab.rocketmq.settings.SettingRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lets clients create topics and groups by using them, as on a broker as it ships. */
final class RocketOutsideClients implements OutsideClients {
  @Override
  public int usualPort() {
    return RocketDeployment.NAME_SERVER_PORT;
  }

  @Override
  public String firstHost() {
    return RocketDeployment.NAME_SERVER;
  }

  @Override
  public Scenario prepare(Scenario scenario, List<String> topics) {
    for (String topic : topics) {
      refuseIf(
          !OpenRocket.isDeadLetters(topic)
              && (!topic.matches("[\\w|-]{1,127}")
                  || topic.matches("broker-[a-z]")
                  || OpenRocket.isRocketMqs(topic)),
          ("'%s' is no name for a RocketMQ topic. Use up to 127 letters, digits, '-' and"
                  + " '_', and none of RocketMQ's own names.")
              .formatted(topic));
    }
    scenario
        .settings()
        .check(
            Scope.TOPIC,
            setting -> {
              refuseIf(
                  setting.key().equals(SettingRules.CLUSTER),
                  setting + " means nothing here: there is one cluster.");
              refuseIf(
                  topics.isEmpty(),
                  setting + " is for topics that mqlab creates. Give --topic NAME.");
            });
    int partitions = ((Topics.Created) scenario.topics()).partitions();
    Map<String, String> defaults = new HashMap<>();
    defaults.put("autoCreateTopicEnable", "true");
    defaults.put("autoCreateSubscriptionGroup", "true");
    defaults.put("defaultTopicQueueNums", Integer.toString(partitions));
    // The user's clients may send timed messages. But the wheel makes each question about a
    // broker's
    // state cost most of a CPU second, which would starve a run under faults.
    if (scenario.app().isEmpty()) {
      defaults.put("timerWheelEnable", "true");
    }
    if (scenario.app().isPresent() && scenario.cluster().timeouts().shortened()) {
      // As it ships, a silent consumer keeps its queues for 2 minutes. Heartbeats are 30 s apart.
      defaults.put("channelExpiredTimeout", "45000");
    }
    return scenario.withSettings(scenario.settings().overBrokerDefaults(defaults));
  }
}
