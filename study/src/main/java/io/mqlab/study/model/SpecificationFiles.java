package io.mqlab.study.model;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.model.Specification;
import io.mqlab.store.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the user's own specification, with the modules beside it that it uses. */
public final class SpecificationFiles {
  private static final int MOST_MODULES = 200;
  private static final Pattern HEADER = Pattern.compile("(?<!-)-{4,}+\\s*+MODULE\\s++(\\w{1,200})");
  // This may take in a few words too many, which matters only if a module has their name.
  private static final Pattern USES = Pattern.compile("\\b(?:EXTENDS|INSTANCE)\\s([\\w\\s,]*+)");
  private static final Pattern CONSTRAINT = Pattern.compile("\\b(?:ACTION_)?CONSTRAINTS?\\b");
  private static final Pattern NAMES_A_RULE =
      Pattern.compile(
          "\\b(?:INVARIANTS?|PROPERTY|PROPERTIES|POSTCONDITIONS?)\\s++(?!(?:INVARIANTS?|PROPERTY"
              + "|PROPERTIES|POSTCONDITIONS?|CONSTANTS?|(?:ACTION_)?CONSTRAINTS?|INIT|NEXT|VIEW"
              + "|SPECIFICATION|SYMMETRY|ALIAS|CHECK_DEADLOCK|_[A-Z_]+)\\b)\\w");

  private SpecificationFiles() {}

  /** Without {@code config}, it is the file of the same name that ends in {@code .cfg}. */
  public static Specification read(Path file, Optional<Path> config) {
    String text = text(file);
    Matcher header = HEADER.matcher(text);
    refuseIf(!header.find(), file + " has no line '---- MODULE Name ----'.");
    Path beside =
        file.resolveSibling(file.getFileName().toString().replaceFirst("\\.\\w+$", ".cfg"));
    refuseIf(
        config.isEmpty() && !Files.exists(beside),
        "TLC needs a configuration that says what to check, and there is no "
            + beside
            + ". Write it, or give --cfg FILE.");
    Map<String, String> modules = new LinkedHashMap<>(Map.of(header.group(1), text));
    Deque<String> unread = new ArrayDeque<>(used(text));
    while (!unread.isEmpty()) {
      String name = unread.remove();
      Path other = file.resolveSibling(name + ".tla");
      if (!modules.containsKey(name) && Files.isRegularFile(other)) {
        refuseIf(modules.size() == MOST_MODULES, file + " uses over " + MOST_MODULES + " modules.");
        modules.put(name, text(other));
        unread.addAll(used(Objects.requireNonNull(modules.get(name))));
      }
    }
    return new Specification(header.group(1), modules, text(config.orElse(beside)));
  }

  /** TLC reports success for a configuration that asks it nothing. */
  static boolean namesARule(String config) {
    return NAMES_A_RULE.matcher(code(config)).find();
  }

  static boolean hasConstraint(String config) {
    return CONSTRAINT.matcher(code(config)).find();
  }

  private static String text(Path file) {
    // TLC takes a comment in a configuration to end only at a line feed.
    return UserFiles.text(file).lines().collect(Collectors.joining("\n", "", "\n"));
  }

  private static Set<String> used(String module) {
    Matcher header = HEADER.matcher(module);
    return USES.matcher(code(module.substring(header.find() ? header.end() : 0)))
        .results()
        .flatMap(names -> Stream.of(names.group(1).split("[\\s,]+")))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The text without its strings and its comments, which may nest. */
  private static String code(String text) {
    Matcher mark = Pattern.compile("\\(\\*|\\*\\)|\\\\\\*|\"").matcher(text);
    Matcher string = Pattern.compile("(?:[^\"\\\\\\n]++|\\\\.)*+\"?").matcher(text);
    StringBuilder code = new StringBuilder();
    int depth = 0;
    int at = 0;
    while (mark.find(at)) {
      if (depth == 0) {
        code.append(text, at, mark.start()).append(' ');
      }
      at = mark.end();
      if (mark.group().equals("(*")) {
        depth++;
      } else if (mark.group().equals("*)")) {
        depth = Math.max(0, depth - 1);
      } else if (depth == 0 && mark.group().equals("\"")) {
        at = string.region(at, text.length()).lookingAt() ? string.end() : at;
      } else if (depth == 0) {
        int end = text.indexOf('\n', at);
        at = end < 0 ? text.length() : end;
      }
    }
    return depth == 0 ? code.append(text, at, text.length()).toString() : code.toString();
  }
}
