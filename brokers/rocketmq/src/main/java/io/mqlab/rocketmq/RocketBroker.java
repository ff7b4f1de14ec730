package io.mqlab.rocketmq;

import io.mqlab.ability.Sharing;
import io.mqlab.ability.clean.Cleaner;
import io.mqlab.api.Address;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Knob;
import io.mqlab.api.broker.Session;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Step;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.scenario.Topics;
import io.mqlab.rocketmq.admin.RocketCleaner;
import io.mqlab.rocketmq.deploy.Installer;
import io.mqlab.rocketmq.deploy.RocketDeployment;
import io.mqlab.rocketmq.doctor.RocketDoctor;
import io.mqlab.rocketmq.doctor.rules.ControllerDefect;
import io.mqlab.rocketmq.files.RocketDriverImport;
import io.mqlab.rocketmq.files.RocketFiles;
import io.mqlab.rocketmq.files.RocketFormats;
import io.mqlab.rocketmq.settings.ClientSettings;
import io.mqlab.rocketmq.settings.RocketDurability;
import io.mqlab.rocketmq.settings.RocketSafeSettings;
import io.mqlab.rocketmq.settings.SettingRules;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Apache RocketMQ 5, through its remoting protocol. */
public final class RocketBroker implements Broker {
  @Override
  public String name() {
    return "rocketmq";
  }

  @Override
  public List<String> schemes() {
    return List.of("rocketmq");
  }

  @Override
  public Optional<String> defaultVersion() {
    return Optional.of(ControllerDefect.SAFE_RELEASE);
  }

  @Override
  public List<String> serviceNames() {
    return List.of(RocketDeployment.NAME_SERVER);
  }

  /**
   * A slave may spend 5 s trying to reach the old master. If the heal lets it through, it follows
   * that node for good and never rejoins the in-sync set.
   */
  @Override
  public Duration afterFailover() {
    return Duration.ofSeconds(6);
  }

  @Override
  public Optional<String> relayObstacle(Scenario scenario) {
    return Optional.empty();
  }

  /** Without --controllers, the controller is part of the name server, which is never struck. */
  @Override
  public Set<Step.Role> roles(Scenario scenario) {
    return scenario.cluster().controllers() > 0 ? Set.of(Step.Role.CONTROLLER) : Set.of();
  }

  @Override
  public boolean takesNodeSettings() {
    return true;
  }

  @Override
  public void validate(Scenario scenario) {
    if (scenario.target() instanceof Target.Running url) {
      clients(scenario, url, "mqlab");
    }
    SettingRules.check(scenario);
  }

  @Override
  public Installation install(Scenario scenario, Artifacts artifacts) {
    return Installer.install(scenario, artifacts);
  }

  @Override
  public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
    return new RocketDeployment(scenario, installation, hosts);
  }

  @Override
  public Session connect(Scenario scenario, Target.Running target, String runName) {
    return new RocketSharing().connect(scenario, target, runName, Sharing.Role.SOLE);
  }

  @Override
  public List<?> abilities() {
    return List.of(
        new RocketOutsideClients(),
        new RocketSharing(),
        new RocketSafeSettings(),
        new RocketDurability(),
        new RocketFiles(),
        new RocketDoctor(request -> clients(request.scenario(), request.target(), "mqlab-doctor")),
        new RocketFormats(),
        new RocketDriverImport(),
        (Cleaner.Factory) RocketBroker::cleaner);
  }

  private static Cleaner cleaner(Scenario scenario, Target.Running target) {
    return new RocketCleaner(clients(scenario, target, "mqlab-clean"));
  }

  @Override
  public List<Knob> knobs(Scenario scenario) {
    return Stream.of(
            Knob.of("producer.autoBatch", "true"),
            Knob.of("producer.batchMaxBytes", "131072"),
            Knob.of("topic.queue.type", "BatchCQ"),
            Knob.of("producer.compressMsgBodyOverHowmuch", "256"),
            Knob.of("producer.compressType", "LZ4", "ZSTD"),
            Knob.of("producer.backPressureForAsyncSendNum", "128", "4096"))
        .filter(
            knob ->
                scenario.topics() instanceof Topics.Created || !knob.name().startsWith("topic."))
        .toList();
  }

  @Override
  public List<URL> catalog() {
    return Stream.of(
            "rocketmq-async-replication", "rocketmq-async-flush", "rocketmq-controller-regression")
        .map(name -> RocketBroker.class.getResource("catalog/" + name + ".yaml"))
        .toList();
  }

  /** RocketMQ itself writes the addresses with semicolons between. */
  static ClientSettings clients(Scenario scenario, Target.Running url, String runName) {
    List<Address> nameServers =
        Address.inUrl(
            url.location().replace(';', ','),
            RocketDeployment.NAME_SERVER_PORT,
            "rocketmq://NAMESERVER:PORT or rocketmq://NAMESERVER:PORT,NAMESERVER:PORT");
    return new ClientSettings(scenario, StringUtils.join(nameServers, ';'), runName);
  }
}
