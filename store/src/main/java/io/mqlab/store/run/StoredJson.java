package io.mqlab.store.run;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mqlab.api.Attempts;
import io.mqlab.api.BadInputException;
import io.mqlab.check.CheckResult;
import io.mqlab.store.UserFiles;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A JSON file that mqlab wrote, perhaps in another release. Its {@code format} says which form. */
public record StoredJson(Path file, int format) {
  private static final int LARGEST_BYTES = 256 << 20;

  public boolean exists() {
    return Files.exists(file);
  }

  /** Passes over a file that is missing or broken. */
  public void refuseIfNewer() {
    Attempts.once(this::tree).ifPresent(this::refuseIfNewer);
  }

  public JsonNode read() {
    JsonNode tree = tree();
    refuseIfNewer(tree);
    if (tree.path("format").asInt() != format) {
      throw new BadInputException(file + " was not written by mqlab: it has no format number.");
    }
    return tree;
  }

  /** Refuses a file that lacks, at any depth, a part which is not marked as nullable. */
  public <T extends Record> T read(Class<T> type) {
    return read(type, tree -> {});
  }

  /** The same, after a migration has brought an earlier release's layout up to date. */
  public <T extends Record> T read(Class<T> type, Consumer<ObjectNode> migration) {
    JsonNode tree = read();
    migration.accept((ObjectNode) tree);
    requireParts(tree, type, "");
    try {
      return Json.convert(tree, type);
    } catch (JsonProcessingException e) {
      throw unreadable(e);
    }
  }

  private void requireParts(JsonNode object, Class<?> type, String prefix) {
    for (RecordComponent part : type.getRecordComponents()) {
      if (!part.getType().isPrimitive()) {
        require(object.path(part.getName()), part.getAnnotatedType(), prefix + part.getName());
      }
    }
  }

  private void require(JsonNode node, AnnotatedType type, String name) {
    if (node.isMissingNode() || node.isNull()) {
      if (!type.isAnnotationPresent(Nullable.class)) {
        throw new BadInputException(file + " is not whole: it lacks '" + name + "'.");
      }
    } else if (node.isObject() && type.getType() instanceof Class<?> it && it.isRecord()) {
      // A check has a layout of its own.
      if (it != CheckResult.class) {
        requireParts(node, it, name + ".");
      }
    } else if (type instanceof AnnotatedParameterizedType container) {
      // The last argument is what a list or a map holds.
      AnnotatedType[] arguments = container.getAnnotatedActualTypeArguments();
      node.forEach(member -> require(member, arguments[arguments.length - 1], name + "[]"));
    }
  }

  private JsonNode tree() {
    try {
      return Json.parse(UserFiles.text(file, LARGEST_BYTES), JsonNode.class);
    } catch (JsonProcessingException e) {
      throw unreadable(e);
    }
  }

  private void refuseIfNewer(JsonNode tree) {
    int found = tree.path("format").asInt();
    if (found > format) {
      throw new BadInputException(
          "%s has format %s, which needs a newer mqlab. This one reads format %s."
              .formatted(file, found, format));
    }
  }

  private BadInputException unreadable(JsonProcessingException e) {
    if (e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
      String place =
          mapping.getPath().stream()
              .map(it -> Objects.requireNonNullElse(it.getFieldName(), "[]"))
              .collect(Collectors.joining("."));
      return RunFolder.damaged(file, " at '" + place.replace(".[", "[") + "'");
    }
    JsonLocation at = e.getLocation();
    return RunFolder.damaged(
        file, at == null || at.getLineNr() < 1 ? "" : " at line " + at.getLineNr());
  }
}
