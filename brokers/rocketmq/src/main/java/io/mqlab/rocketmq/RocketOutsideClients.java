package io.mqlab.rocketmq;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Topics;
import io.mqlab.rocketmq.admin.OpenRocket;
import io.mqlab.rocketmq.deploy.RocketDeployment;
import io.mqlab.rocketmq.settings.SettingRules;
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
          !topic.matches("[\\w|-]{1,127}")
              || topic.matches("broker-[a-z]")
              || OpenRocket.isRocketMqs(topic),
          ("--topic: '%s' is no name for a RocketMQ topic. Use up to 127 letters, digits, '-' and"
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
    return scenario.withSettings(
        scenario
            .settings()
            .overBrokerDefaults(
                Map.of(
                    "autoCreateTopicEnable", "true",
                    "autoCreateSubscriptionGroup", "true",
                    "defaultTopicQueueNums", Integer.toString(partitions),
                    // Verify has no use for delayed messages, but the user's clients may.
                    "timerWheelEnable", "true")));
  }
}
