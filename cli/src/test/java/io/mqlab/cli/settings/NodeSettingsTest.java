package io.mqlab.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.ability.support.NodeAdvice;
import io.mqlab.api.broker.Advice;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.rocketmq.RocketBroker;
import io.mqlab.rocketmq.settings.RocketAdvice;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.store.scenario.Variation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSettingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bench kafka --nodes 3 --set n4.num.io.threads=1 | no node n4. The cluster has n1, n2 and"
            + " n3",
        "bench kafka --set c1.num.io.threads=1 | no node c1",
        "bench kafka://localhost:1 --set n1.num.io.threads=1 | does not change the brokers",
        "bench kafka --set n1.log.dirs=x | n1.log.dirs cannot be set",
        "bench kafka --set n1.min.insync.replicas=1 | would have no effect",
        "bench kafka --set n1.unclean.leader.election.enable=true | the active controller",
        "bench kafka --controllers 1 --set c1.log.flush.interval.messages=1 | holds no replica",
        "bench kafka --zones 3 --set broker.broker.rack=a | each node's rack is its zone",
        "bench kafka --zone-delay 1ms --set n2.broker.rack=a | each node's rack is its zone",
        "bench rabbitmq --set n1.default_user=x | n1.default_user cannot be set",
        "bench rabbitmq --set n1.net_ticktime=0 | n1.net_ticktime",
        "verify rocketmq --set n2.enableControllerMode=false | cannot be given to one",
        "verify etcd --set n2.data-dir=x | n2.data-dir cannot be set"
      })
  void whatANodeCannotTakeIsRefused(String command, String complaint) {
    Mqlab.Ended ended = InProcess.run((Object[]) (command + " --dry-run").split(" ", -1));

    assertThat(ended.exitCode()).isEqualTo(2);
    assertThat(ended.err().replaceAll("\\s+", " ")).contains(complaint);
  }

  @Test
  void aPlugInThatKnowsNothingOfThemIsNotGivenOne() {
    Broker older =
        new Broker() {
          @Override
          public String name() {
            return "older";
          }

          @Override
          public void validate(Scenario scenario) {}

          @Override
          public Installation install(Scenario scenario, Artifacts artifacts) {
            throw new AssertionError();
          }

          @Override
          public Deployment deploy(Scenario scenario, Installation release, List<Host> hosts) {
            throw new AssertionError();
          }
        };

    assertThatThrownBy(() -> Resolver.resolve(draft("n2.a: 1"), Map.of(), (target, jar) -> older))
        .hasMessageContaining("the plug-in older cannot give a setting to one node");
  }

  @Test
  void onlyThatNodeHasIt() throws IOException {
    Scenario scenario = resolve(draft("n2: {a: 2}, broker.a: 1")).scenario();

    assertThat(scenario.settings().in(Scope.BROKER)).isEqualTo(Map.of("a", "1"));
    assertThat(scenario.onNode("n1").settings().in(Scope.BROKER)).isEqualTo(Map.of("a", "1"));
    assertThat(scenario.onNode("n2").settings().in(Scope.BROKER)).isEqualTo(Map.of("a", "2"));
  }

  @Test
  void itCanBeVaried() throws IOException {
    assertThat(Variation.parse("n2.a=3,4", draft("broker.a: 1")).variants())
        .map(it -> resolve(it.flags()).scenario().onNode("n2").settings().in(Scope.BROKER))
        .containsExactly(Map.of("a", "3"), Map.of("a", "4"));
  }

  @Test
  void itsSecretIsHidden() throws IOException {
    ResolvedScenario resolved = resolve(draft("n2.ssl.key.password: Zq8marked"));

    assertThat(ScenarioFile.toYaml(resolved.draft()))
        .contains("${env:MQLAB_N2_SSL_KEY_PASSWORD}")
        .doesNotContain("Zq8marked");
    assertThat(resolved.secrets().scrub("with Zq8marked")).doesNotContain("Zq8marked");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false | true | On n1 and n3: With broker.all | Set broker.allAckInSyncStateSet=true.",
        "true | false | On n2: With broker.all | Set n2.allAckInSyncStateSet=true.",
        "false | false | With broker.all"
            + " | Set broker.allAckInSyncStateSet=true. Set n2.allAckInSyncStateSet=true."
      })
  void adviceSaysWhereItHolds(boolean shared, boolean own, String start, String remedy)
      throws IOException {
    String set =
        "broker.enableControllerMode: true, broker.allAckInSyncStateSet: %s,"
            + " n2.allAckInSyncStateSet: %s";
    Advice advice =
        new NodeAdvice(
            resolve(draft(set.formatted(shared, own))).scenario(),
            it -> new RocketAdvice(Scope.BROKER.qualify(it.in(Scope.BROKER)), Set.of(), false));

    Advice.Cause cause = advice.explain(Advice.Anomaly.ERASED).orElseThrow();

    assertThat(cause.mechanism()).startsWith(start);
    assertThat(cause.remedy()).isEqualTo(remedy);
  }

  @Test
  void aFindingNamesTheNodesThatDiffer() throws IOException {
    Finding finding =
        new Finding("rule", Finding.Severity.INFO, "broker", "flushDiskType is slow.", null);
    Scenario scenario = resolve(draft("n2.flushDiskType: SYNC_FLUSH, n3.flush: 1")).scenario();

    assertThat(NodeAdvice.qualify(finding, scenario.settings()).evidence())
        .isEqualTo("flushDiskType is slow. The shared value is overridden by n2.flushDiskType.");
  }

  private ScenarioDraft draft(String set) throws IOException {
    String text = "mode: verify\ntarget: rocketmq\nset: {" + set + "}";
    return ScenarioFile.read(Files.writeString(folder.resolve("s.yaml"), text));
  }

  private static ResolvedScenario resolve(ScenarioDraft draft) {
    return Resolver.resolve(draft, Map.of(), (target, jar) -> new RocketBroker());
  }
}
