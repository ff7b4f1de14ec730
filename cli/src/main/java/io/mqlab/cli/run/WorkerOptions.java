package io.mqlab.cli.run;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Units;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.cli.Main;
import io.mqlab.cli.command.Flags;
import io.mqlab.engine.MachineFacts;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.run.shard.ShardConfig;
import io.mqlab.engine.workers.KubernetesJob;
import io.mqlab.engine.workers.PodOverlay;
import io.mqlab.engine.workers.SshWorkers;
import io.mqlab.engine.workers.WorkerLauncher;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags that share one run's load among several processes. */
final class WorkerOptions {
  private static final Duration USUAL_WAIT = Duration.ofMinutes(1);
  // A node may have to be added, and the image pulled.
  private static final Duration WAIT_FOR_PODS = Duration.ofMinutes(5);
  private static final Duration LONGEST_WAIT = Duration.ofDays(1);

  @CommandLine.Option(
      names = "--workers",
      paramLabel = "HOST[,HOST]|k8s://NAMESPACE",
      description =
          "Share the load among workers, over SSH or in Kubernetes. --rate, --messages, --producers"
              + " and --consumers are totals.")
  private @Nullable String workers;

  @CommandLine.Option(
      names = "--shards",
      paramLabel = "N",
      description = "How many workers to start. Default: one on each host.")
  private @Nullable String shards;

  @CommandLine.Option(
      names = "--image",
      paramLabel = "NAME",
      description = "The workers' image in Kubernetes. Default: mqlab:VERSION.")
  private @Nullable String image;

  @CommandLine.Option(
      names = "--pod-template",
      paramLabel = "FILE",
      description =
          "YAML to merge into the pods' template, such as limits, a user or a node selector.")
  private @Nullable Path podTemplate;

  @CommandLine.Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Be worker I of N, counted from 0. Then give all N folders to 'mqlab merge'.")
  private @Nullable String shard;

  @CommandLine.Option(
      names = "--run-id",
      paramLabel = "TEXT",
      description = "With --shard: the same for all shards, and new for each run.")
  private @Nullable String runId;

  @CommandLine.Option(
      names = "--start-at",
      paramLabel = "TIME",
      description =
          "When the shards start, such as 2027-01-05T09:30:00Z. Default: once all are ready.")
  private @Nullable String startAt;

  @CommandLine.Option(
      names = "--start-wait",
      paramLabel = "TIME",
      description = "How long to wait for a late shard. Default: 1m, or 5m in Kubernetes.")
  private @Nullable String startWait;

  /** From the control process: the scenario with its files, or "-" for standard input. */
  @CommandLine.Option(names = "--parcel", hidden = true)
  private @Nullable String parcel;

  /** From the control process: the folder in which a worker keeps its files. */
  @CommandLine.Option(names = "--scratch", hidden = true)
  private @Nullable Path scratch;

  /** What this process is to do about workers; empty if it is the only one. */
  Optional<ShardConfig> shardConfig() {
    require(workers == null || shard == null, "give --workers or --shard, not both.");
    require(workers != null || shards == null, "--shards needs --workers.");
    require(inKubernetes() || image == null, "--image needs --workers k8s://NAMESPACE.");
    require(
        inKubernetes() || podTemplate == null, "--pod-template needs --workers k8s://NAMESPACE.");
    require(shard != null || (runId == null && parcel == null), "--run-id needs --shard.");
    if (workers == null && shard == null) {
      require(
          startAt == null && startWait == null,
          "--start-at and --start-wait need --shard or --workers.");
      return Optional.empty();
    }
    require(
        shard == null || (runId != null && !runId.isBlank()),
        "--shard needs a --run-id: any text, the same for all shards and new for each run.");
    return Optional.of(
        new ShardConfig(
            shard == null ? new Shard(0, count()) : Flags.read("--shard", shard, Shard::parse),
            runId == null ? UUID.randomUUID().toString() : runId.strip(),
            Optional.ofNullable(startAt)
                .map(it -> Flags.read("--start-at", it, WorkerOptions::moment)),
            startWait == null
                ? inKubernetes() ? WAIT_FOR_PODS : USUAL_WAIT
                : Flags.duration("--start-wait", startWait, LONGEST_WAIT, "a second to a day")));
  }

  Optional<Path> scratch() {
    return Optional.ofNullable(scratch);
  }

  Optional<String> job() {
    return Optional.ofNullable(parcel);
  }

  /** Empty for a shard, which starts no one. */
  Optional<WorkerLauncher> launcher(Optional<Path> sshConfig) {
    require(
        sshConfig.isEmpty() || (workers != null && !inKubernetes()),
        "--ssh-config is for workers that are reached over SSH.");
    if (workers == null) {
      return Optional.empty();
    }
    if (!inKubernetes()) {
      return Optional.of(new SshWorkers(hosts(), count(), sshConfig, Main.class));
    }
    return Optional.of(
        new KubernetesJob(
            workers.strip().substring(KubernetesJob.SCHEME.length()),
            image == null ? "mqlab:" + MachineFacts.mqlabVersion() : image.strip(),
            podTemplate == null ? PodOverlay.NONE : PodOverlay.read(podTemplate)));
  }

  private boolean inKubernetes() {
    return workers != null && workers.strip().startsWith(KubernetesJob.SCHEME);
  }

  private int count() {
    require(shards != null || !inKubernetes(), "--workers k8s://NAMESPACE needs --shards N.");
    if (shards == null) {
      return Shard.checkCount(hosts().size());
    }
    return Flags.read(
        "--shards",
        shards,
        it -> Shard.checkCount((int) Math.min(Units.count(it), Integer.MAX_VALUE)));
  }

  private List<SshHost> hosts() {
    List<SshHost> hosts =
        Stream.of(Objects.requireNonNull(workers).split(",", -1))
            .filter(it -> !it.isBlank())
            .map(it -> Flags.read("--workers", it, SshHost::parse))
            .toList();
    require(!hosts.isEmpty(), "--workers: name some hosts, or write k8s://NAMESPACE.");
    return hosts;
  }

  private static Instant moment(String text) {
    Instant moment;
    try {
      moment =
          text.strip().matches("\\d{1,11}")
              ? Instant.ofEpochSecond(Long.parseLong(text.strip()))
              : OffsetDateTime.parse(text.strip().replace(' ', 'T')).toInstant();
    } catch (DateTimeParseException e) {
      String form = "a time with its zone, such as 2027-01-05T09:30:00Z, or Unix seconds";
      throw new BadInputException("'" + text + "' must be " + form + ".", e);
    }
    require(
        !moment.isAfter(Instant.now().plus(LONGEST_WAIT)), "'" + text + "' is over a day away.");
    return moment;
  }
}
