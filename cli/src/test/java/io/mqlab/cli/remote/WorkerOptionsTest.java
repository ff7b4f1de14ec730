package io.mqlab.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Secret;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.engine.PlugIns;
import io.mqlab.engine.workers.WorkerFiles;
import io.mqlab.store.run.Json;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioBundle;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

/** What is refused before anything starts, and what would be sent to workers. */
class WorkerOptionsTest {
  private static final String KAFKA = "bench kafka://127.0.0.1:1 ";
  private static final String PODS = "--workers k8s://load --shards 3 ";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bench kafka --shard 0/2 --run-id a | URL of a running cluster",
        "verify kafka://127.0.0.1:1 --workers a,b | --workers",
        "stress kafka://127.0.0.1:1 --shard 0/2 | --shard",
        KAFKA + "--shard 2/2 --run-id a | the last of 2 is 1/2",
        KAFKA + "--shard 1 --run-id a | must be I/N",
        KAFKA + "--shard 0/65 --run-id a | 1 to 64",
        KAFKA + "--shard 0/2 | needs a --run-id",
        KAFKA + "--run-id a | needs --shard",
        KAFKA + "--shards 2 | needs --workers",
        KAFKA + "--start-wait 5s | need --shard or --workers",
        KAFKA + "--shard 0/2 --run-id a --start-at 09:30 | with its zone",
        KAFKA + "--shard 0/2 --run-id a --workers a | not both",
        KAFKA + "--workers a,b --fault external | no faults",
        KAFKA + "--workers a,b --backlog 1MiB | --backlog",
        KAFKA + "--workers a,b --producers 0 | needs producers",
        KAFKA + "--workers a,b,c --producers 1 --consumers 1 | idle",
        KAFKA + "--workers a,b --repeat 2 | one run at a time",
        KAFKA + "--workers a,b --shards 1 | fewer shards than hosts",
        KAFKA + "--workers a,b --image x | k8s://",
        KAFKA + "--workers a;id | is not a host",
        KAFKA + "--workers=-oProxyCommand=id | is not a host",
        KAFKA + "--workers , | name some hosts",
        KAFKA + "--workers k8s://load | needs --shards",
        KAFKA + "--workers k8s://--all --shards 2 | k8s://NAMESPACE",
        KAFKA + PODS + "--image $(id) | not the name of an image",
        KAFKA + PODS + "--ssh-config x | over SSH",
        KAFKA
            + PODS
            + "--set client.ssl.truststore.location=/none/t.jks | the workers need /none/t.jks",
        KAFKA + PODS + "--set client.sasl.jaas.config=keyTab=/k | cannot carry",
        "bench amqp://127.0.0.1:1 --workers a,b --topic q | Leave out --topic",
        "bench amqp://127.0.0.1:1 --workers a,b --set queue.x-queue-type=stream | stream"
      })
  void whatCannotBeHonouredIsRefused(String command, String why) {
    assertThat(run(command + " --dry-run").exits(2).err()).contains(why);
  }

  @Test
  void clientsDefaultToOneForEachWorkerAndShardsAgreeOnTheSeed() {
    String first = run(KAFKA + "--shard 0/3 --run-id a --dry-run").exits(0).out();

    assertThat(first).contains("producers: 3", "consumers: 3", "partitions: 3", "rate: 10k");
    assertThat(run(KAFKA + "--shard 2/3 --run-id a --dry-run").out()).isEqualTo(first);
  }

  @Test
  void theManifestsFitTheApiAndShowNoSecret() throws IOException {
    String printed =
        run("bench amqp://me:hunter22@127.0.0.1:1/$(HOME) " + PODS + "--dry-run").exits(0).out();

    List<JsonElement> manifests = new ArrayList<>();
    new Yaml().loadAll(printed).forEach(it -> manifests.add(JsonParser.parseString(Json.line(it))));
    assertThat(manifests).hasSize(2);
    V1Job.validateJsonElement(manifests.get(0));
    V1Secret.validateJsonElement(manifests.get(1));
    assertThat(V1Job.fromJson(String.valueOf(manifests.get(0))).getSpec())
        .satisfies(
            job -> {
              assertThat(List.of(job.getCompletions(), job.getParallelism())).containsOnly(3);
              assertThat(job.getActiveDeadlineSeconds()).isBetween(35L, 3600L);
              assertThat(job.getTemplate().getSpec().getContainers().get(0).getArgs())
                  .containsSequence(
                      "amqp://127.0.0.1:1/$$(HOME)", "--shard", "$(JOB_COMPLETION_INDEX)/3");
            });
    assertThat(V1Secret.fromJson(String.valueOf(manifests.get(1))).getData().values())
        .allMatch(it -> it.length == 0);
    assertThat(printed).doesNotContain("hunter22");
    JsonElement misspelt =
        JsonParser.parseString(String.valueOf(manifests.get(0)).replace("mountPath", "mountpath"));
    assertThatThrownBy(() -> V1Job.validateJsonElement(misspelt)).hasMessageContaining("mountpath");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "metadata: {labels: {team: a}} | 0 | -Xmx1228m",
        "spec: {securityContext: {runAsUser: 1234}} | 0 | runAsUser: 1234",
        "spec: {containers: [{name: mqlab, resources: {limits: {memory: 1Gi, cpu: 2}}}]} | 0 |"
            + " -Xmx614m",
        "spec: {containers: [{name: mqlab, resources: {requests: {memory: 8G}}}]} | 0 | -Xmx4577m",
        "spec: {containers: [{name: mqlab, resources: null}]} | 0 | MaxRAMPercentage",
        "spec: {containers: [{name: mqlab, env: [{name: MQLAB_JAVA_OPTS, value: -Xmx1g}]}]} | 0 |"
            + " 1228m -Xmx1g",
        "spec: {containers: [{name: mqlab, env: [{name: DB_PASSWORD, value: hunter22}]}]} | 0 |"
            + " DB_PASSWORD",
        "{apiVersion: v1, kind: Pod, spec: {nodeSelector: {pool: load}}} | 0 | pool: load",
        "spec: {containers: [{name: mqlab, resources: {limits: {memory: 100Mi}}}]} | 2 | at least"
            + " 512Mi",
        "spec: {containers: [{name: mqlab, resources: {limits: {memory: 2GB}}}]} | 2 | no amount of"
            + " memory",
        "spec: {containers: [{name: worker, resources: {}}]} | 2 | is called mqlab",
        "spec: {containers: [{name: mqlab, args: []}]} | 2 | needs its own args",
        "spec: {restartPolicy: Always} | 2 | needs its own spec.restartPolicy",
        "containers: [] | 2 | this has 'containers'",
        "just words | 2 | not a pod's template"
      },
      quoteCharacter = '"')
  void aPodsTemplateCanBeOverlaidAndTheHeapFitsItsMemory(String overlay, int exit, String shown)
      throws IOException {
    Path file = Files.writeString(folder.resolve("pod.yaml"), overlay);
    Mqlab.Ended run = run(KAFKA + PODS + "--dry-run --pod-template " + file).exits(exit);

    assertThat(run.out() + run.err()).contains(shown).doesNotContain("hunter22", "10001");
  }

  @Test
  void aPayloadThatNoSecretCanHoldIsRefused() throws IOException {
    Path lines = Files.writeString(folder.resolve("lines"), "a line\n".repeat(150_000));

    assertThat(run(KAFKA + PODS + "--dry-run --payload-file " + lines).exits(2).err())
        .contains("holds 1 MiB");
  }

  @Test
  void aWorkerGetsTheFilesAndVariablesThatTheScenarioNames() throws IOException {
    Path store = Files.write(folder.resolve("trust store.jks"), new byte[] {-17, -69, -65, 0, 1});
    Path config =
        Files.writeString(
            folder.resolve("client.properties"),
            String.join(
                "\r\n",
                "\uFEFFssl.truststore.location = ${env:STORE} ",
                "",
                "ssl.truststore.password=${env:WORD}",
                "client.rack=caf\u00e9\\\\1",
                ""));
    ScenarioDraft draft =
        ScenarioCommand.on(Mode.BENCH, "kafka://127.0.0.1:1")
            .with(Option.CONFIG, config.toString())
            .withAssignment("consumer.ssl.keystore.location=" + store, "the test");
    Map<String, String> here =
        Map.of("STORE", store.toString(), "WORD", "hunter22", "OTHER", "private");
    String parcel =
        Json.line(ScenarioBundle.of(Resolver.resolve(draft, here, PlugIns::serving), here));
    Files.delete(store);
    Files.delete(config);

    Path copy;
    try (WorkerFiles files =
        new WorkerFiles(
            parcel, Optional.empty(), Map.of("MQLAB_CACHE", folder.resolve("cache").toString()))) {
      Settings there =
          Resolver.resolve(files.draft(), files.environment(), PlugIns::serving)
              .scenario()
              .settings();
      copy = Path.of(there.in(Scope.CLIENT).get("ssl.truststore.location"));
      assertThat(copy).hasBinaryContent(new byte[] {-17, -69, -65, 0, 1});
      assertThat(there.in(Scope.CONSUMER)).containsEntry("ssl.keystore.location", copy.toString());
      assertThat(there.in(Scope.CLIENT))
          .containsEntry("ssl.truststore.password", "hunter22")
          .containsEntry("client.rack", "caf\u00e9\\1");
    }
    assertThat(copy).doesNotExist();
    assertThat(parcel).doesNotContain("private");
  }

  private static Mqlab.Ended run(String command) {
    return InProcess.run((Object[]) command.split(" "));
  }
}
