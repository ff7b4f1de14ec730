package io.mqlab.engine.workers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Io;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.store.run.Json;
import io.mqlab.store.scenario.ScenarioFile;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.text.StringSubstitutor;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** The Indexed Job that runs the shards, and the Secret that holds their scenario. */
record JobManifests(String namespace, String image, PodOverlay overlay, WorkerJob workerJob) {

  private static final int LARGEST_SECRET_BYTES = 1 << 20;

  private static final Duration UNTIMED_LOAD = Duration.ofDays(1);
  private static final Duration SPARE = Duration.ofMinutes(30);

  JobManifests {
    if (workerJob.bundleLine().length > LARGEST_SECRET_BYTES) {
      throw new BadInputException(
          ("the scenario and its files take %s when packed, and a Kubernetes Secret holds 1 MiB."
                  + " Give a smaller --payload-file.")
              .formatted(Words.bytes(workerJob.bundleLine().length)));
    }
  }

  String name() {
    return "mqlab-" + HexFormat.of().toHexDigits(workerJob.config().id());
  }

  String selector() {
    return "app.kubernetes.io/instance=" + name();
  }

  JsonNode job() {
    // Kubernetes expands $(NAME) in every argument, and reads $$ as $.
    List<String> arguments =
        workerJob.arguments("\0", "secret/parcel.json").stream()
            .map(word -> word.replace("$", "$$").replace("\0", "$(JOB_COMPLETION_INDEX)"))
            .toList();
    Map<String, Object> own =
        fill(
            "job.yaml",
            Map.ofEntries(
                Map.entry("shards", workerJob.shards()),
                Map.entry("longestSeconds", longest().toSeconds()),
                Map.entry("image", image),
                Map.entry("arguments", arguments),
                Map.entry("results", WorkerFiles.RESULTS_FILE)));
    JsonNode job = Json.tree(own);
    overlay.applyTo((ObjectNode) job.at("/spec/template"));
    return job;
  }

  Map<String, Object> secret(String jobUid) {
    String parcel = Base64.getEncoder().encodeToString(workerJob.bundleLine());
    return fill("secret.yaml", Map.of("jobUid", jobUid, "parcel", parcel));
  }

  /** Both, as YAML, with the Secret's value left out. */
  String withoutSecrets() {
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    style.setSplitLines(false);
    String scenario =
        ScenarioFile.toYaml(workerJob.resolved().draft())
            .lines()
            .map(line -> "#   " + line + "\n")
            .collect(Collectors.joining());
    Map<String, Object> secret =
        fill("secret.yaml", Map.of("jobUid", "THE-UID-OF-THE-JOB", "parcel", ""));
    return "# The Secret's value is left out. It holds this scenario, with its secrets and files:\n"
        + scenario
        + new Yaml(style)
            .dumpAll(
                List.of(
                        new Yaml().<Object>load(PodOverlay.withoutSecrets(job()).toString()),
                        secret)
                    .iterator());
  }

  /** After this the cluster ends the Job, even if the control process has died. */
  private Duration longest() {
    Scenario scenario = workerJob.resolved().scenario();
    Load load = scenario.load();
    double planned =
        (double) load.messages().orElse(0) / load.ratePerSecond().orElse(Double.POSITIVE_INFINITY);
    Duration sending =
        load.duration()
            .map(load.warmup()::plus)
            .orElse(UNTIMED_LOAD.plusSeconds((long) Math.min(planned, Integer.MAX_VALUE / 2.0)));
    // Reading the log again can take as long as writing it did.
    return workerJob
        .config()
        .untilStart()
        .plus(workerJob.config().startWait())
        .plus(sending.multipliedBy(2))
        .plus(scenario.drainTimeout().multipliedBy(3))
        .plus(SPARE);
  }

  private Map<String, Object> fill(String template, Map<String, Object> own) {
    Map<String, Object> values = new HashMap<>(own);
    values.put("name", name());
    values.put("namespace", namespace);
    values.put(
        "labels",
        new TreeMap<>(
            Map.of("app.kubernetes.io/name", "mqlab", "app.kubernetes.io/instance", name())));
    values.replaceAll((key, value) -> Json.line(value));
    String text = Io.resourceText(JobManifests.class, template);
    return new Yaml()
        .load(new StringSubstitutor(values).setDisableSubstitutionInValues(true).replace(text));
  }
}
