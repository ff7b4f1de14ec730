package io.mqlab.rocketmq.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Refuses what a scenario asks for and this plug-in cannot honour. */
public final class SettingRules {
  public static final String CLUSTER = "clusterName";
  public static final String QUEUE_TYPE = "queue.type";
  private static final Set<String> TOPIC_KEYS = Set.of(CLUSTER, QUEUE_TYPE);
  private static final Set<String> MAY_BE_ZERO =
      Set.of(
          "retryTimesWhenSendFailed",
          "retryTimesWhenSendAsyncFailed",
          "compressMsgBodyOverHowmuch",
          "compressLevel",
          "pullInterval");

  private SettingRules() {}

  public static void check(Scenario scenario) {
    checkOptions(scenario);
    scenario.settings().check(setting -> check(setting, scenario));
    AccessKeys.of(scenario);
    refuseIf(
        scenario.mode() == Mode.VERIFY
            && scenario.app().isEmpty()
            && scenario.load().inFlight() > 1
            && Boolean.parseBoolean(
                new ClientSettings(scenario, "", "mqlab").producer().get(ClientSettings.ORDERED)),
        "--in-flight: to keep its order, a RocketMQ producer waits for each answer. Leave out"
            + " --guarantee and producer.ordered, or this.");
    if (scenario.startsCluster()) {
      ClusterLayout.of(scenario).check(scenario);
    }
  }

  private static void check(Setting setting, Scenario scenario) {
    switch (setting.scope()) {
      case CLIENT, PRODUCER, CONSUMER -> checkClient(setting, scenario);
      case TOPIC -> checkTopic(setting);
      case BROKER -> checkBroker(setting);
    }
  }

  private static void checkBroker(Setting setting) {
    String acl =
        setting.key().matches("(?i).*(auth|acl).*")
            ? " With client.accessKey and client.secretKey, it turns ACL on."
            : "";
    refuseIf(
        ServerSettings.isReserved(setting.key()),
        "mqlab sets " + setting.name() + " itself." + acl);
    refuseIf(
        setting.node() != null && ClusterLayout.KEYS.contains(setting.key()),
        "%s decides how all the nodes are arranged, so it cannot be given to one. Set broker.%s."
            .formatted(setting.name(), setting.key()));
  }

  private static void checkOptions(Scenario scenario) {
    ClusterSpec cluster = scenario.cluster();
    refuseIf(cluster.tls(), "--tls is not offered for RocketMQ.");
    refuseIf(
        !cluster.jmx().isEmpty() || cluster.managementUrl() != null,
        "RocketMQ needs neither --jmx nor --management-url: mqlab asks the brokers for their"
            + " metrics.");
    refuseIf(
        scenario.client() == ClientKind.WIRE,
        "there is no wire client for RocketMQ. For a higher rate, try --set"
            + " producer.autoBatch=true.");
    refuseIf(
        scenario.faults().needs(FaultKind.Need.MEMBERSHIP),
        "the fault membership is not offered for RocketMQ, where a topic is on every replica of"
            + " its broker and cannot be moved. kill-leader moves the leadership.");
    refuseIf(
        scenario.load().producers() > 0
            && scenario.load().payload() instanceof Payload.Generated generated
            && generated.bytes() == 0,
        "RocketMQ takes no empty message. Give a --size of at least 1.");
  }

  private static void checkClient(Setting setting, Scenario scenario) {
    String key = setting.key();
    Set<String> offered = ClientSettings.offered(setting.scope());
    if (!offered.contains(key)) {
      boolean real =
          ClientSettings.PRODUCER.names().contains(key)
              || ClientSettings.CONSUMER.names().contains(key);
      throw notOffered(setting, offered, real);
    }
    if (AccessKeys.NAMES.contains(key)) {
      return;
    }
    if (key.equals(ClientSettings.ORDERED)) {
      require(setting, "(?i)true|false", "true or false");
      return;
    }
    (ClientSettings.PRODUCER.names().contains(key)
            ? ClientSettings.PRODUCER
            : ClientSettings.CONSUMER)
        .check(setting);
    long least = MAY_BE_ZERO.contains(key) ? 0 : 1;
    if (setting.value().matches("[-+]?\\d+") && Long.parseLong(setting.value()) < least) {
      throw Setters.wrong(setting, "at least " + least);
    }
    if (scenario.startsCluster()
        && key.equals("vipChannelEnabled")
        && Boolean.parseBoolean(setting.value())) {
      throw Setters.wrong(
          setting, "false on a cluster that mqlab starts, whose ports are not adjacent");
    }
  }

  private static BadInputException notOffered(Setting setting, Set<String> offered, boolean real) {
    for (Scope other : List.of(Scope.PRODUCER, Scope.CONSUMER, Scope.CLIENT)) {
      if (ClientSettings.offered(other).contains(setting.key())) {
        return new BadInputException(
            setting.name() + " is in the wrong scope. Write " + other + "." + setting.key() + ".");
      }
    }
    return real
        ? new BadInputException(
            setting.name()
                + " is a setting that mqlab makes itself or cannot honour. docs/rocketmq.md lists"
                + " those that it takes.")
        : Names.unknown("RocketMQ " + setting.scope() + " setting", setting.key(), offered);
  }

  private static void checkTopic(Setting setting) {
    if (!TOPIC_KEYS.contains(setting.key())) {
      throw Names.unknown("RocketMQ topic setting", setting.key(), new TreeSet<>(TOPIC_KEYS));
    }
    if (setting.key().equals(QUEUE_TYPE)) {
      require(setting, "SimpleCQ|BatchCQ", "SimpleCQ or BatchCQ");
    }
  }

  private static void require(Setting setting, String pattern, String wanted) {
    if (!setting.value().matches(pattern)) {
      throw Setters.wrong(setting, wanted);
    }
  }
}
