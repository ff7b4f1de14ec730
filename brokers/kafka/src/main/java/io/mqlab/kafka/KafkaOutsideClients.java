package io.mqlab.kafka;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Words;
import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Topics;
import io.mqlab.kafka.files.BrokerSetting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lets clients create topics by using them, and gives those the shape that verify's would have. */
final class KafkaOutsideClients implements OutsideClients {
  private static final String REPLICAS = "default.replication.factor";

  @Override
  public int usualPort() {
    return KafkaBroker.USUAL_PORT;
  }

  @Override
  public Scenario prepare(Scenario scenario, List<String> topics) {
    for (String topic : topics) {
      refuseIf(
          !topic.matches("(?!\\.\\.?$|__)[\\w.-]{1,249}"),
          ("'%s' is no name for a Kafka topic. Use up to 249 letters, digits, '.', '-' and"
                  + " '_', and do not start with '__'.")
              .formatted(topic));
    }
    Topics.Created shape = (Topics.Created) scenario.topics();
    Settings given = scenario.settings();
    given = given.overriddenBy(brokerDefaults(given, shape, !topics.isEmpty()));
    int replicas =
        Optional.ofNullable(given.in(Scope.BROKER).get(REPLICAS))
            .filter(text -> text.matches("\\d{1,4}"))
            .map(Integer::parseInt)
            .orElse(shape.replicasOn(scenario.cluster().nodes()));
    refuseIf(
        replicas > scenario.cluster().nodes(),
        "broker.%s is %s, so no topic could be created on %s."
            .formatted(REPLICAS, replicas, Words.count(scenario.cluster().nodes(), "node")));
    return scenario.withSettings(
        given.overBrokerDefaults(
            Map.of(
                "auto.create.topics.enable",
                "true",
                "num.partitions",
                Integer.toString(shape.partitions()),
                "min.insync.replicas",
                Integer.toString(Math.min(2, replicas)),
                REPLICAS,
                Integer.toString(replicas))));
  }

  /**
   * What the user has said of topics, as the brokers' defaults, so that clients' topics have it
   * too. It stands over a file's setting, and under one that was typed.
   */
  private static Settings brokerDefaults(Settings given, Topics.Created shape, boolean creates) {
    List<Setting> defaults = new ArrayList<>();
    given.check(
        Scope.TOPIC,
        setting -> {
          Optional<String> key = BrokerSetting.defaultOf(setting.key());
          refuseIf(
              key.isEmpty() && !creates,
              setting + " has no default on a broker, so it needs topics: give --topic NAME.");
          key.ifPresent(it -> defaults.add(ofBroker(it, setting.value(), setting.place())));
        });
    shape
        .replicas()
        .ifPresent(it -> defaults.add(ofBroker(REPLICAS, Integer.toString(it), "--replicas")));
    if (shape.partitions() > 1) {
      defaults.add(
          ofBroker("num.partitions", Integer.toString(shape.partitions()), "--partitions"));
    }
    defaults.removeIf(
        derived ->
            given.all().stream()
                .filter(it -> it.name().equals(derived.name()))
                .anyMatch(it -> !it.borrowed() || it.value().equals(derived.value())));
    return new Settings(defaults);
  }

  private static Setting ofBroker(String key, String value, String place) {
    return new Setting(Scope.BROKER, key, value, place, false);
  }
}
