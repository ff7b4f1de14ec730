package io.mqlab.engine.workers;

import static io.mqlab.api.BadInputException.refuseIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.api.BadInputException;
import io.mqlab.store.scenario.Secrets;
import io.mqlab.store.scenario.YamlFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The user's changes to the pods' template. Maps are merged, and so are lists of items with names.
 * Any other value replaces mqlab's, and null removes it.
 */
public final class PodOverlay {
  public static final PodOverlay NONE = new PodOverlay("", JsonNodeFactory.instance.objectNode());

  private static final String CONTAINER = "mqlab";
  private static final String JAVA_OPTIONS = "MQLAB_JAVA_OPTS";
  private static final int DEEPEST_NESTING = 20;

  /** The rest is for the JVM's code, threads and buffers. */
  private static final double HEAP_SHARE = 0.6;

  private static final long LEAST_MEMORY_BYTES = 512L << 20;
  private static final Pattern QUANTITY =
      Pattern.compile("(\\d+(?:\\.\\d+)?(?:e\\d{1,2})?)(?:([kKMGT])(i?))?");

  /** Without these, the shards would not run or their results would not be found. */
  private static final List<String> FIXED_IN_POD =
      List.of("/metadata/labels/app.kubernetes.io~1instance", "/spec/restartPolicy");

  private static final List<String> FIXED_IN_CONTAINER =
      List.of("/command", "/args", "/workingDir", "/readinessProbe/exec");

  private final String file;
  private final JsonNode changes;

  private PodOverlay(String file, JsonNode changes) {
    this.file = file;
    this.changes = changes;
  }

  /** A pod's template, or the manifest of a Pod. */
  public static PodOverlay read(Path file) {
    if (!(new ObjectMapper().valueToTree(YamlFiles.load(file, DEEPEST_NESTING))
        instanceof ObjectNode root)) {
      throw new BadInputException(
          file + " is not a pod's template. It needs 'spec:' or 'metadata:'.");
    }
    if (root.path("kind").asText().equals("Pod")) {
      root.remove(List.of("apiVersion", "kind"));
    }
    for (String key : root.properties().stream().map(Map.Entry::getKey).toList()) {
      if (!List.of("metadata", "spec").contains(key) || !root.get(key).isObject()) {
        throw new BadInputException(
            "%s: a pod's template has the maps 'metadata' and 'spec', and this has '%s'."
                .formatted(file, key));
      }
    }
    return new PodOverlay(file.toString(), root);
  }

  /** Changes the template, and then fits the heap to the memory that it gives. */
  void applyTo(ObjectNode template) {
    JsonNode before = template.deepCopy();
    merge(template, changes);
    JsonNode container = named(template.at("/spec/containers"), CONTAINER);
    FIXED_IN_POD.forEach(it -> refuseChange(it, before, template));
    FIXED_IN_CONTAINER.forEach(
        it -> refuseChange(it, named(before.at("/spec/containers"), CONTAINER), container));
    for (JsonNode other : template.at("/spec/containers")) {
      refuseIf(
          !other.has("image"),
          "%s: the container '%s' has no image. mqlab's own is called %s."
              .formatted(file, other.path("name").asText(), CONTAINER));
    }
    for (JsonNode mount : named(before.at("/spec/containers"), CONTAINER).path("volumeMounts")) {
      String name = mount.path("name").asText();
      refuseIf(
          named(container.path("volumeMounts"), name).isMissingNode()
              || named(template.at("/spec/volumes"), name).isMissingNode(),
          file + ": mqlab needs its own volume " + name + ", and its mount.");
    }
    reconcile((ObjectNode) container, "cpu", this::cores);
    reconcile((ObjectNode) container, "memory", this::bytes);
    fitHeap((ObjectNode) container);
  }

  private void refuseChange(String pointer, JsonNode before, JsonNode after) {
    refuseIf(
        !before.at(pointer).equals(after.at(pointer)),
        file
            + ": mqlab needs its own "
            + pointer.substring(1).replace('/', '.').replace("~1", "/")
            + ".");
  }

  /** A user who gives a limit or a request does not mean mqlab's other to contradict it. */
  private void reconcile(ObjectNode container, String resource, ToDoubleFunction<JsonNode> amount) {
    JsonNode limit = container.at("/resources/limits/" + resource);
    JsonNode request = container.at("/resources/requests/" + resource);
    if (limit.isMissingNode()
        || request.isMissingNode()
        || amount.applyAsDouble(request) <= amount.applyAsDouble(limit)) {
      return;
    }
    JsonNode own = named(changes.at("/spec/containers"), CONTAINER).at("/resources");
    boolean limitGiven = own.at("/limits/" + resource).isValueNode();
    refuseIf(
        limitGiven && own.at("/requests/" + resource).isValueNode(),
        file + ": the request for " + resource + " is above its limit.");
    container.withObject("/resources/requests").set(resource, limitGiven ? limit : request);
    container.withObject("/resources/limits").set(resource, limitGiven ? limit : request);
  }

  private double cores(JsonNode quantity) {
    String text = quantity.asText();
    refuseIf(
        !text.matches("\\d*\\.?\\d+m?"),
        file + ": '" + text + "' is no amount of CPU, such as 500m.");
    return Double.parseDouble(text.replace("m", "e-3"));
  }

  private void fitHeap(ObjectNode container) {
    JsonNode limit = container.at("/resources/limits/memory");
    JsonNode request = container.at("/resources/requests/memory");
    if (limit.isMissingNode() && request.isMissingNode()) {
      // The namespace may still set a limit, which the JVM then finds.
      setJavaOption(container, "-XX:MaxRAMPercentage=" + Math.round(100 * HEAP_SHARE));
      return;
    }
    long bytes = bytes(limit.isMissingNode() ? request : limit);
    refuseIf(bytes < LEAST_MEMORY_BYTES, file + ": a worker needs at least 512Mi of memory.");
    setJavaOption(container, "-Xmx" + (Math.round(HEAP_SHARE * (double) bytes) >> 20) + "m");
  }

  /** The user's own options come after, and so stand. */
  private void setJavaOption(ObjectNode container, String option) {
    ArrayNode variables =
        container.get("env") instanceof ArrayNode given ? given : container.putArray("env");
    if (named(variables, JAVA_OPTIONS) instanceof ObjectNode given) {
      refuseIf(given.has("valueFrom"), file + ": give " + JAVA_OPTIONS + " a plain value.");
      given.put("value", (option + " " + given.path("value").asText()).strip());
    } else {
      variables.addObject().put("name", JAVA_OPTIONS).put("value", option);
    }
  }

  private long bytes(JsonNode quantity) {
    Matcher parts = QUANTITY.matcher(quantity.asText());
    refuseIf(
        !parts.matches(),
        file + ": '" + quantity.asText() + "' is no amount of memory, such as 2Gi.");
    int power =
        parts.group(2) == null ? 0 : 1 + "KMGT".indexOf(parts.group(2).toUpperCase(Locale.ROOT));
    return (long)
        (Double.parseDouble(parts.group(1))
            * Math.pow("i".equals(parts.group(3)) ? 1024 : 1000, power));
  }

  private static void merge(ObjectNode into, JsonNode changes) {
    for (Map.Entry<String, JsonNode> change : changes.properties()) {
      JsonNode value = change.getValue();
      JsonNode old = into.path(change.getKey());
      if (value.isNull()) {
        into.remove(change.getKey());
      } else if (value.isObject()) {
        merge(old instanceof ObjectNode map ? map : into.putObject(change.getKey()), value);
      } else if (old instanceof ArrayNode items
          && value.isArray()
          && !value.isEmpty()
          && value.valueStream().allMatch(it -> it.has("name"))) {
        value.forEach(
            item ->
                merge(
                    named(items, item.get("name").asText()) instanceof ObjectNode same
                        ? same
                        : items.addObject(),
                    item));
      } else {
        into.set(change.getKey(), value.deepCopy());
      }
    }
  }

  private static JsonNode named(JsonNode items, String name) {
    return items
        .valueStream()
        .filter(it -> it.path("name").asText().equals(name))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** For a dry run, whose output may be shared. */
  static JsonNode withoutSecrets(JsonNode job) {
    for (JsonNode variables : job.findValues("env")) {
      for (JsonNode it : variables) {
        if (it instanceof ObjectNode variable
            && it.has("value")
            && Secrets.isSecret(it.path("name").asText(), it.get("value").asText())) {
          variable.put("value", Secrets.HIDDEN);
        }
      }
    }
    return job;
  }
}
