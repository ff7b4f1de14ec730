package io.mqlab.engine.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.engine.ThreadSet;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the shards as an Indexed Job. A pod keeps its results until they are fetched, since its log
 * may be rotated and its files go when it ends.
 */
public final class KubernetesJob implements WorkerLauncher {
  public static final String SCHEME = "k8s://";

  private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);
  private static final Duration FETCH_TIME = Duration.ofMinutes(5);
  private static final int FETCHES = 5;
  private static final String INDEX = "batch.kubernetes.io/job-completion-index";
  private static final Set<String> HOPELESS =
      Set.of("ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");
  private static final byte[] NOTHING = {};

  private final Kubectl kubectl;
  private final String image;
  private final PodOverlay overlay;
  private final List<Process> followers = new CopyOnWriteArrayList<>();
  private final Set<String> unsaved = new ConcurrentSkipListSet<>();
  private Optional<JobManifests> created = Optional.empty();
  private Progress.Listener progress = unused -> {};
  private Map<String, JsonNode> pods = Map.of();
  private Deadline nextPoll = Clock.SYSTEM.after(Duration.ZERO);
  private Deadline outage = Clock.SYSTEM.after(LONGEST_OUTAGE);
  private volatile boolean closed;
  private volatile boolean leaderEnded;

  public KubernetesJob(String namespace, String image, PodOverlay overlay) {
    if (!namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
      throw new BadInputException(
          "--workers: write k8s://NAMESPACE, which has up to 63 small letters, digits and"
              + " hyphens.");
    }
    if (!image.matches("\\w[\\w.:/@\\[\\]-]*")) {
      throw new BadInputException("--image: '" + image + "' is not the name of an image.");
    }
    this.kubectl = new Kubectl(namespace);
    this.image = image;
    this.overlay = overlay;
  }

  @Override
  public String describe(WorkerJob workerJob) {
    return new JobManifests(kubectl.namespace(), image, overlay, workerJob).withoutSecrets();
  }

  @Override
  public List<Remote> start(WorkerJob workerJob, Progress.Listener listener) {
    JobManifests manifests = new JobManifests(kubectl.namespace(), image, overlay, workerJob);
    progress = listener;
    progress.note(
        "Creating the Job " + manifests.name() + " in the namespace " + kubectl.namespace());
    // Its pods wait for the Secret, which is thus never there without an owner.
    JsonNode job = kubectl.query(bytes(manifests.job()), "create", "--filename=-", "--output=json");
    created = Optional.of(manifests);
    // Not "apply", which would copy the values into an annotation.
    kubectl.execute(
        bytes(manifests.secret(job.at("/metadata/uid").asText())), "create", "--filename=-");
    Deadline starting = workerJob.config().joinDeadline(Clock.SYSTEM);
    return IntStream.range(0, workerJob.shards())
        .<Remote>mapToObj(index -> new Pod(manifests, index, starting))
        .toList();
  }

  @Override
  public void close() {
    closed = true;
    followers.forEach(Process::destroyForcibly);
    if (created.isPresent()) {
      String name = created.get().name();
      for (String pod : unsaved) {
        progress.note(
            ("Warning: the Job %s stays for up to %s minutes, since %s has results that are not"
                 + " saved. Fetch them with 'kubectl --namespace=%s cp --retries=-1 %s:%s %s.zip',"
                 + " unzip that into a folder, and give it to 'mqlab merge' with those under"
                 + " shards/.")
                .formatted(
                    name,
                    WorkerFiles.KEEPING_TIME.toMinutes(),
                    pod,
                    kubectl.namespace(),
                    pod,
                    WorkerFiles.RESULTS_FILE,
                    pod));
      }
      try {
        kubectl.execute(
            NOTHING,
            "delete",
            unsaved.isEmpty() ? "job,secret" : "secret",
            name,
            "--ignore-not-found",
            "--wait=false");
      } catch (CannotRunException e) {
        progress.note(
            "Warning: the Job %s and its Secret stay until the cluster removes them: %s"
                .formatted(name, e.getMessage()));
      }
    }
  }

  /** The pods by index. One question serves all who ask. */
  private synchronized Map<String, JsonNode> pods(JobManifests manifests) {
    if (nextPoll.passed()) {
      try {
        Map<String, JsonNode> found = new HashMap<>();
        kubectl
            .query(NOTHING, "get", "pods", "--selector=" + manifests.selector(), "--output=json")
            .path("items")
            .forEach(pod -> found.put(pod.at("/metadata/annotations").path(INDEX).asText(), pod));
        pods = found;
        outage = Clock.SYSTEM.after(LONGEST_OUTAGE);
      } catch (CannotRunException e) {
        if (outage.passed() || String.valueOf(e.getMessage()).contains("Forbidden")) {
          throw e;
        }
      }
      nextPoll = Clock.SYSTEM.after(POLL_INTERVAL);
    }
    return pods;
  }

  /** A pod whose node is lost stays "Terminating" for good. The time includes its grace period. */
  static boolean pastDeletion(JsonNode pod, Instant now) {
    JsonNode due = pod.at("/metadata/deletionTimestamp");
    return due.isTextual() && Instant.parse(due.asText()).isBefore(now);
  }

  private static byte[] bytes(Object manifest) {
    return Json.line(manifest).getBytes(UTF_8);
  }

  private final class Pod implements Remote {
    private final JobManifests manifests;
    private final String index;
    private final Deadline starting;
    private final OutputTail last = new OutputTail();
    private final ThreadSet listening = new ThreadSet();
    private volatile @Nullable String pod;
    private volatile boolean stopping;
    private volatile boolean handingOver;
    private boolean begun;
    private boolean stopSent;

    Pod(JobManifests manifests, int index, Deadline starting) {
      this.manifests = manifests;
      this.index = Integer.toString(index);
      this.starting = starting;
    }

    @Override
    public String name() {
      return Objects.requireNonNullElse(pod, manifests.name() + "-" + index);
    }

    @Override
    public void stop() {
      stopping = true;
    }

    @Override
    public void stored() {
      unsaved.remove(name());
    }

    @Override
    public boolean handingOver() {
      return handingOver;
    }

    @Override
    public void collect(Consumer<String> output, Path archive) throws IOException {
      while (!ready(pods(manifests).get(index), output)) {
        if (closed) {
          throw new CannotRunException("its Job was removed");
        }
        Clock.SYSTEM.after(POLL_INTERVAL.dividedBy(8)).sleep();
      }
      if (leads()) {
        leaderEnded = true;
      }
      handingOver = true;
      unsaved.add(name());

      for (int attempt = 1; ; attempt++) {
        try {
          try (OutputStream out = Files.newOutputStream(archive)) {
            kubectl.run(NOTHING, out, FETCH_TIME, exec("cat", WorkerFiles.RESULTS_FILE));
          }
          // The stream can be cut short while kubectl exits with 0.
          WorkerFiles.check(archive);
          return;
        } catch (CannotRunException | IOException e) {
          if (attempt == FETCHES) {
            throw e;
          }
          Clock.SYSTEM.after(POLL_INTERVAL.dividedBy(2)).sleep();
        }
      }
    }

    private boolean ready(@Nullable JsonNode seen, Consumer<String> output) {
      if (seen == null) {
        if (pod != null) {
          throw last.explain("its pod was deleted");
        }
        return stillStarting("its pod was never made (see 'kubectl describe job')");
      }
      pod = seen.at("/metadata/name").asText();
      if (pastDeletion(seen, Instant.now())) {
        throw last.explain("its pod was deleted, or its node was lost");
      }
      JsonNode container = MissingNode.getInstance();
      for (JsonNode each : seen.at("/status/containerStatuses")) {
        // A service mesh may have added a container of its own.
        container = each.path("name").asText().equals("mqlab") ? each : container;
      }
      JsonNode state = container.path("state");
      if (!begun && (state.has("running") || state.has("terminated"))) {
        begun = true;
        follow(last.andThen(output));
      }
      if (state.has("terminated") || seen.at("/status/phase").asText().equals("Failed")) {
        listening.awaitEnd(Clock.SYSTEM.after(Duration.ofSeconds(10)));
        String reason = seen.at("/status/reason").asText(state.at("/terminated/reason").asText());
        throw last.explain(
            "its pod ended (%s, exit code %s)"
                .formatted(reason, state.at("/terminated/exitCode").asText("unknown")));
      }
      if (!begun) {
        String reason =
            state
                .at("/waiting/reason")
                .asText(seen.at("/status/conditions/0/message").asText("Pending"));
        if (HOPELESS.contains(reason)) {
          String why =
              ("the image %s cannot be pulled (%s). Build it from the Dockerfile, push it, and give"
                      + " --image")
                  .formatted(image, reason);
          if (leads()) {
            throw new CannotRunException(why);
          }
          return stillStarting(why);
        }
        return stillStarting("its pod did not start (" + reason + ")");
      }
      if (stopping && !stopSent) {
        stopSent = true;
        kubectl.execute(NOTHING, exec("touch", WorkerFiles.STOP_FILE));
      }
      return container.path("ready").asBoolean();
    }

    private String[] exec(String program, String file) {
      return new String[] {"exec", name(), "--container=mqlab", "--", program, file};
    }

    private boolean leads() {
      return index.equals("0");
    }

    /** Whether another shard is too late is for shard 0 to say, whose wait began later. */
    private boolean stillStarting(String state) {
      if (stopping || (leads() ? starting.passed() : leaderEnded)) {
        throw new CannotRunException(state);
      }
      return false;
    }

    private void follow(Consumer<String> output) {
      Process logs = kubectl.start("logs", name(), "--container=mqlab", "--follow");
      followers.add(logs);
      listening.start("pod-" + index, () -> logs.inputReader(UTF_8).lines().forEach(output));
    }
  }
}
