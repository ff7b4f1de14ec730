package io.mqlab.rabbitmq;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Cleaner;
import io.mqlab.ability.settings.ClientFormats;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Knob;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.rabbitmq.admin.ManagementApi;
import io.mqlab.rabbitmq.admin.RabbitCleaner;
import io.mqlab.rabbitmq.client.AmqpRequests;
import io.mqlab.rabbitmq.deploy.Installer;
import io.mqlab.rabbitmq.deploy.RabbitDeployment;
import io.mqlab.rabbitmq.doctor.RabbitDoctor;
import io.mqlab.rabbitmq.files.RabbitDriverImport;
import io.mqlab.rabbitmq.files.RabbitFiles;
import io.mqlab.rabbitmq.files.RabbitFormats;
import io.mqlab.rabbitmq.settings.ClientKey;
import io.mqlab.rabbitmq.settings.ClientSettings;
import io.mqlab.rabbitmq.settings.ClusterAccess;
import io.mqlab.rabbitmq.settings.QueuePlan;
import io.mqlab.rabbitmq.settings.QueueType;
import io.mqlab.rabbitmq.settings.RabbitDurability;
import io.mqlab.rabbitmq.settings.RabbitSafeSettings;
import io.mqlab.rabbitmq.settings.ServerSettings;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** RabbitMQ 3.10 to 4.x, over AMQP 0-9-1. */
public final class RabbitBroker implements Broker {

  @Override
  public String name() {
    return "rabbitmq";
  }

  @Override
  public List<String> schemes() {
    return List.of("amqp", "amqps");
  }

  @Override
  public boolean consumersSharePartitions() {
    return true;
  }

  @Override
  public Optional<String> relayObstacle(Scenario scenario) {
    return scenario.cluster().nodes() > 1
            && QueuePlan.of(scenario).rules().type() == QueueType.STREAM
        ? Optional.of("a stream's replicas reach each other on ports of their own choice")
        : Optional.empty();
  }

  @Override
  public boolean takesNodeSettings() {
    return true;
  }

  @Override
  public void validate(Scenario scenario) {
    ClientSettings settings = QueuePlan.of(scenario).options();
    List<String> nodes = scenario.cluster().brokerNames();
    if (scenario.target() instanceof Target.Running url) {
      ClusterAccess access = ClusterAccess.of(url, settings);
      management(scenario, access, settings);
      nodes = access.nodes().stream().map(ClusterAccess.Endpoint::name).toList();
    } else {
      ServerSettings.check(scenario);
      for (ClientKey key : ClientKey.values()) {
        settings.refuseIf(
            settings.typed(key) && key.isLogin(),
            key,
            "is for a cluster's URL. For TLS to started nodes, give --tls.");
      }
    }
    ClusterAccess.checkNames(ClientKey.PRODUCER_NODES, settings, nodes);
    ClusterAccess.checkNames(ClientKey.CONSUMER_NODES, settings, nodes);
  }

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    Installer installer = Installer.find(scenario.cluster(), artifacts);
    QueuePlan.of(scenario).checkAgainst(installer.version());
    new ServerSettings(scenario, installer.version()).checkAgainst(installer::schemas);
    return installer.installation();
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    return new RabbitDeployment(scenario, Installer.of(installation), hosts);
  }

  @Override
  public Session connect(Scenario scenario, Target.Running target, String runName) {
    return new RabbitSharing().connect(scenario, target, runName, Sharing.Role.SOLE);
  }

  @Override
  public List<?> abilities() {
    return List.of(
        new RabbitOutsideClients(),
        new RabbitSharing(),
        new AmqpRequests(),
        new RabbitSafeSettings(),
        new RabbitDurability(),
        new RabbitFiles(),
        new RabbitDoctor(),
        (ClientFormats) RabbitFormats::read,
        new RabbitDriverImport(),
        (Cleaner.Factory) RabbitBroker::cleaner);
  }

  private static Cleaner cleaner(Scenario scenario, Target.Running target) {
    ClientSettings settings = new ClientSettings(scenario);
    ClusterAccess access = ClusterAccess.of(target, settings);
    Optional<ManagementApi> api = management(scenario, access, settings);
    refuseIf(api.isEmpty(), "AMQP cannot list queues. Give --management-url http://HOST:15672.");
    return new RabbitCleaner(api.orElseThrow(), access.virtualHost());
  }

  @Override
  public List<Knob> knobs(Scenario scenario) {
    QueuePlan plan = QueuePlan.of(scenario);
    List<Knob> knobs = new ArrayList<>();
    if (plan.options().on(ClientKey.CONFIRMS)) {
      knobs.add(Knob.of(ClientKey.CONFIRM_WINDOW.toString(), "200", "5000"));
    }
    if (plan.options().off(ClientKey.AUTO_ACK)) {
      // Prefetch first, since a batch of acknowledgements must fit into it.
      knobs.add(Knob.of(ClientKey.PREFETCH.toString(), "2000", "100"));
      if (plan.existing().isEmpty()) {
        knobs.add(Knob.of(ClientKey.ACK_EVERY.toString(), "50", "10"));
      }
    }
    if (plan.existing().isEmpty() && !plan.options().is(ClientKey.EXCHANGE_TYPE, "fanout")) {
      knobs.add(
          Knob.of(
              "partitions",
              String.valueOf(2 * plan.partitions()),
              String.valueOf(4 * plan.partitions())));
    }
    // Each client has a channel of its own.
    if (scenario.load().producers() > 0) {
      knobs.add(Knob.of("producers", String.valueOf(2 * scenario.load().producers())));
    }
    if (scenario.load().consumers() > 0) {
      knobs.add(Knob.of("consumers", String.valueOf(2 * scenario.load().consumers())));
    }
    return knobs;
  }

  @Override
  public List<URL> catalog() {
    return Stream.of("mirrored-split-brain", "auto-ack", "transient-messages", "no-confirms")
        .map(name -> RabbitBroker.class.getResource("catalog/rabbitmq-" + name + ".yaml"))
        .toList();
  }

  static Optional<ManagementApi> management(
      Scenario scenario, ClusterAccess access, ClientSettings settings) {
    return Optional.ofNullable(scenario.cluster().managementUrl())
        .map(url -> new ManagementApi(url, access, settings));
  }
}
