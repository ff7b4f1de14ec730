package io.mqlab.store.settings;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.SpringKeys;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.store.scenario.OptionReader;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** The documents that Spring Boot would read: the file's, its profiles' and those it imports. */
final class SpringProfiles {
  // From the weakest to the strongest.
  private static final List<String> EXTENSIONS = List.of("yaml", "yml", "properties");
  private static final String USUAL_NAME = "application";
  private static final Pattern TOKEN = Pattern.compile("[!&|(),]|[^!&|(),\\s]++");
  private static final int MOST_TOKENS = 200;

  /** Every key that was read. */
  final List<FileKey> all = new ArrayList<>();

  /** Those that count, from the weakest to the strongest. */
  final List<FileKey> active = new ArrayList<>();

  /** Why each of the others does not. */
  final Map<FileKey, String> inactive = new LinkedHashMap<>();

  final List<String> notes = new ArrayList<>();

  private final Map<String, String> environment;
  private final Set<String> profiles = new LinkedHashSet<>();
  private final Set<String> offered = new TreeSet<>();
  private final Set<Path> loaded = new HashSet<>();

  SpringProfiles(Path file, List<String> chosen, Map<String, String> environment) {
    this.environment = environment;
    Path base = base(file);
    String stem = FilenameUtils.getBaseName(base.toString()) + "-";
    for (File other :
        Objects.requireNonNullElse(
            base.toAbsolutePath().resolveSibling(".").toFile().listFiles(), new File[0])) {
      if (other.getName().startsWith(stem)
          && FilenameUtils.isExtension(other.getName(), EXTENSIONS)) {
        offered.add(FilenameUtils.getBaseName(other.getName()).substring(stem.length()));
      }
    }
    if (!base.equals(file)) {
      profiles.add(FilenameUtils.getBaseName(file.toString()).substring(stem.length()));
    }
    profiles.addAll(chosen);
    activate(
        documents(base).stream()
            .filter(document -> conditions(document).isEmpty())
            .flatMap(List::stream)
            .toList());
    load(base);
    profiles.forEach(profile -> beside(base, stem + profile).forEach(this::load));
    for (String profile : chosen) {
      if (!offered.contains(profile)) {
        throw new BadInputException(
            "--profile: neither %s nor a file beside it has the profile %s."
                .formatted(file, profile));
      }
    }
    offered.removeAll(profiles);
    if (!offered.isEmpty() || !profiles.equals(Set.of("default"))) {
      notes.add(
          "Active profiles: "
              + Words.list(profiles)
              + (offered.isEmpty() ? "." : ". --profile can choose " + Words.some(offered) + "."));
    }
    beside(base, FilenameUtils.getBaseName(base.toString()))
        .filter(other -> !other.equals(base))
        .forEach(other -> notes.add(other.getFileName() + ", beside it, was not read."));
  }

  static boolean fits(Path file, List<FileKey> keys) {
    return Stream.concat(
            keys.stream(),
            base(file).equals(file) ? Stream.empty() : SettingsFile.read(base(file)).stream())
        .anyMatch(key -> SpringKeys.under(key, "spring").isPresent());
  }

  /** A profile's file holds only what differs from the application's own. */
  private static Path base(Path file) {
    String name = FilenameUtils.getName(file.toString());
    Path twin = file.resolveSibling(USUAL_NAME + "." + FilenameUtils.getExtension(name));
    if (!name.startsWith(USUAL_NAME + "-") || !FilenameUtils.isExtension(name, EXTENSIONS)) {
      return file;
    }
    return Files.isRegularFile(twin) ? twin : beside(file, USUAL_NAME).findFirst().orElse(file);
  }

  private static Stream<Path> beside(Path file, String stem) {
    return EXTENSIONS.stream()
        .map(extension -> file.resolveSibling(stem + "." + extension))
        .filter(Files::isRegularFile);
  }

  private void activate(List<FileKey> keys) {
    if (profiles.isEmpty()) {
      profiles.addAll(names(environment.getOrDefault("SPRING_PROFILES_ACTIVE", "")));
    }
    if (profiles.isEmpty()) {
      profiles.addAll(listed(keys, "active"));
    }
    List<String> direct = new ArrayList<>(listed(keys, "include"));
    direct.addAll(profiles);
    if (direct.isEmpty()) {
      direct.addAll(listed(keys, "default"));
    }
    profiles.clear();
    (direct.isEmpty() ? List.of("default") : direct).forEach(name -> addWithGroup(name, keys));
  }

  private void addWithGroup(String profile, List<FileKey> keys) {
    if (profiles.size() < MOST_TOKENS && profiles.add(profile)) {
      List<String> members = listed(keys, "group." + profile);
      if (!members.isEmpty()) {
        offered.add(profile);
      }
      members.forEach(member -> addWithGroup(member, keys));
    }
  }

  private List<String> listed(List<FileKey> keys, String property) {
    List<String> names = new ArrayList<>();
    for (FileKey key : keys) {
      if (SpringKeys.is(key, "spring.profiles." + property)) {
        String value = new Placeholders(keys, environment, false).fill(key);
        if (!value.matches("[\\p{L}\\w.+, -]*")) {
          throw key.problem("is filled in elsewhere. Say which profile is meant, with --profile.");
        }
        names.addAll(names(value));
      }
    }
    return names;
  }

  private static List<String> names(String text) {
    return OptionReader.commaSeparated(String::strip).apply(text);
  }

  private static List<List<FileKey>> documents(Path file) {
    return List.copyOf(
        SettingsFile.read(file).stream()
            .collect(
                Collectors.groupingBy(FileKey::document, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  private static List<FileKey> conditions(List<FileKey> document) {
    return document.stream()
        .filter(
            key ->
                (SpringKeys.under(key, "spring.config.activate").isPresent()
                        || SpringKeys.is(key, "spring.profiles"))
                    && !key.value().isEmpty())
        .toList();
  }

  private void load(Path file) {
    if (!loaded.add(file.toAbsolutePath().normalize())) {
      return;
    }
    for (List<FileKey> document : documents(file)) {
      all.addAll(document);
      if (!isActive(document)) {
        document.forEach(key -> inactive.put(key, "its profile is not active"));
      } else {
        active.addAll(document);
        document.stream()
            .filter(key -> SpringKeys.is(key, "spring.config.import"))
            .forEach(key -> follow(key, file));
      }
    }
  }

  /** A cloud platform counts as one more profile, which must hold as well. */
  private boolean isActive(List<FileKey> document) {
    Map<Boolean, Boolean> byKind = new HashMap<>();
    for (FileKey key : conditions(document)) {
      byKind.merge(
          SpringKeys.relaxed(key.key()).endsWith("platform"), holds(key), Boolean::logicalOr);
    }
    return !byKind.containsValue(false);
  }

  private void follow(FileKey key, Path file) {
    for (String location : names(new Placeholders(active, environment, false).fill(key))) {
      String path = location.replaceAll("^optional:|classpath:/?|file:|\\[\\.\\w+]$", "");
      if (path.matches("[\\w./ -]+") && Files.isRegularFile(file.resolveSibling(path))) {
        load(file.resolveSibling(path));
      } else {
        notes.add("What " + key.place() + " imports is not here, and could change any setting.");
      }
    }
  }

  private boolean holds(FileKey condition) {
    Deque<String> tokens =
        TOKEN
            .matcher(condition.value())
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toCollection(ArrayDeque::new));
    if (tokens.size() > MOST_TOKENS) {
      throw condition.problem("has more than " + MOST_TOKENS + " parts.");
    }
    return expression(tokens);
  }

  /** Spring demands brackets where "and" meets "or", so there is no precedence. */
  private boolean expression(Deque<String> tokens) {
    boolean value = operand(tokens);
    for (String next = tokens.poll(); next != null && !next.equals(")"); next = tokens.poll()) {
      boolean other = operand(tokens);
      value = next.equals("&") ? value && other : value || other;
    }
    return value;
  }

  private boolean operand(Deque<String> tokens) {
    String token = Objects.requireNonNullElse(tokens.poll(), "default");
    if (token.equals("!")) {
      return !operand(tokens);
    }
    if (token.equals("(")) {
      return expression(tokens);
    }
    offered.add(token);
    return profiles.contains(token);
  }
}
