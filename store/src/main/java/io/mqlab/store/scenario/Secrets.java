package io.mqlab.store.scenario;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.MqlabException;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.Hosts;
import io.mqlab.api.scenario.KeyUse;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Settings;
import io.mqlab.api.scenario.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Knows a run's passwords and keys, in order to keep them out of everything that it writes. */
public final class Secrets {
  public static final String HIDDEN = "[hidden]";

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)passw|passphrase|secret|jaas|user\\.info|(?:token|credentials?|[._-](?:key|pass|pwd)|accesskey)$");
  private static final Pattern ASSIGNED_SECRET =
      Pattern.compile(
          "(?i)(?:passw[a-z]{0,3}|secret|token|user_\\w{1,99})\\s*=\\s*"
              + "(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'([^']*+)'|([^\\s;\"']++))");

  // As commands take them: "--password WORD", and curl's "-u USER:WORD".
  private static final Pattern FLAGGED_SECRET =
      Pattern.compile(
          "(?i)(?<!\\S)(?:--?[\\w-]{0,30}(?:pass(?:w[a-z]{0,3})?|secret|token)\\s++|(?:-u|--user)[\\s=]*+[\"']?[^\\s:]{1,99}:)[\"']?([^\\s\"']++)");
  private static final Pattern HEADER_SECRET =
      Pattern.compile(
          "(?i)\\b[\\w-]{0,40}(?:authorization|cookie|api-?key|token|secret|password)[\"']?:["
              + " \"']*+(?:(?:bearer|basic) ++)?([^\\s\"'{]++)");
  // As a target is read: from the first colon to the last "@", escaped or not.
  private static final Pattern URL_PASSWORD =
      Pattern.compile("://(?:\\$\\{env:\\w++}|[^:])*+:(.+)@");
  // In a command or a log, where several URLs may stand in one line.
  private static final Pattern WORD_PASSWORD =
      Pattern.compile("://[^\\s:/@$]{0,200}+:(\\S{1,500})@");
  private static final Pattern DATABASE_SECRET =
      Pattern.compile(
          "\\b(?:(?:mysql|mariadb|mongo)\\w{0,9}\\s[^|;&]{0,500}?(?<!\\S)-p|redis-cli\\s[^|;&]{0,500}?(?<!\\S)-a\\s++)[\"']?([^\\s\"']++)");
  // In these only the password is replaced, by a reference to this variable.
  private static final Map<Option, String> URL_VARIABLES =
      Map.of(Option.TARGET, "URL_PASSWORD", Option.MANAGEMENT_URL, "MANAGEMENT_PASSWORD");
  // Hiding every "1" or "ab" would make messages unreadable, and show where the secret matched.
  private static final int SHORTEST_SCRUBBED = 4;

  private final List<String> longestFirst;

  private Secrets(Collection<String> values) {
    longestFirst =
        values.stream()
            .filter(value -> value.length() >= SHORTEST_SCRUBBED)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  public static Secrets in(List<Setting> settings) {
    return new Secrets(valuesIn(settings));
  }

  private static List<String> valuesIn(List<Setting> settings) {
    List<String> values = new ArrayList<>();
    for (Setting setting : settings) {
      if (isSecret(setting.key(), setting.value())) {
        values.add(setting.value());
        values.addAll(embeddedIn(setting.value()));
      }
    }
    return values;
  }

  static Secrets in(Scenario scenario) {
    List<String> values = valuesIn(scenario.settings().all());
    if (scenario.target() instanceof Target.Running url && url.credentials() != null) {
      values.addAll(spellings(url.credentials().substring(url.credentials().indexOf(':') + 1)));
    }
    embeddedIn(Objects.requireNonNullElse(scenario.cluster().managementUrl(), ""))
        .forEach(password -> values.addAll(spellings(password)));
    Hosts.Service service = scenario.cluster().hosts().service();
    Stream.of(service.stop(), service.start(), service.pid())
        .forEach(words -> values.addAll(embeddedIn(String.join(" ", words))));
    scenario.app().ifPresent(app -> values.addAll(valuesIn(app)));
    return new Secrets(values);
  }

  private static List<String> valuesIn(App app) {
    List<String> texts = new ArrayList<>(app.commands());
    texts.add(app.message().body());
    app.message().headers().forEach((name, value) -> texts.add(name + ": " + value));
    if (app.input() instanceof App.Post post) {
      texts.add(post.url());
    }
    return texts.stream().flatMap(text -> embeddedIn(text).stream()).toList();
  }

  /** These, and any in the text, such as the password of a URL. */
  public Secrets and(String text) {
    return new Secrets(Stream.concat(longestFirst.stream(), embeddedIn(text).stream()).toList());
  }

  /** These, and any in the environment that a command inherits. */
  public Secrets and(Map<String, String> environment) {
    List<String> values = new ArrayList<>(longestFirst);
    environment.forEach(
        (name, value) -> {
          values.addAll(embeddedIn(value));
          if (SECRET_NAME.matcher(name).find()) {
            values.add(value);
          }
        });
    return new Secrets(values);
  }

  /** The same settings, with an account of their files that can be shown. */
  public static Settings hiddenInFiles(Settings settings) {
    Secrets secrets = in(settings.all());
    return new Settings(
        settings.all(),
        settings.files().stream().map(file -> file.withKeys(secrets::hide)).toList());
  }

  private KeyUse hide(KeyUse use) {
    String value = use.value();
    boolean secret =
        value == null
            || isSecret(use.key(), value)
            || isSecret(Objects.requireNonNullElse(use.name(), ""), value)
            || !scrub(value).equals(value);
    return secret ? use.withValue(null) : use;
  }

  /** A URL's password as it was typed, and as a broker gets it. */
  private static List<String> spellings(String escaped) {
    return Stream.concat(Stream.of(escaped), Target.Running.unescape(escaped).stream()).toList();
  }

  /** The secrets among words of a command line that could not be parsed. */
  public static Secrets inArguments(List<String> arguments) {
    List<String> values = new ArrayList<>();
    for (String argument : arguments) {
      String[] assignment = argument.replaceFirst("^--(set|vary)=", "").split("=", 2);
      if (assignment.length == 2 && SECRET_NAME.matcher(assignment[0]).find()) {
        values.add(assignment[1]);
      }
      values.addAll(embeddedIn(argument));
    }
    return new Secrets(values);
  }

  public boolean isEmpty() {
    return longestFirst.isEmpty();
  }

  /** The text with each secret hidden. */
  public String scrub(String text) {
    for (String secret : longestFirst) {
      text = text.replace(secret, HIDDEN);
    }
    return text;
  }

  /**
   * Does something, and lets no secret out in what it throws. A library's own errors may quote one
   * too.
   */
  public static <T> T hiding(UnaryOperator<String> scrub, Supplier<T> action) {
    try {
      return action.get();
    } catch (BadInputException e) {
      throw new BadInputException(scrub.apply(String.valueOf(e.getMessage())));
    } catch (RuntimeException e) {
      throw new CannotRunException(
          scrub.apply(
              e instanceof MqlabException
                  ? String.valueOf(e.getMessage())
                  : "internal error: " + ExceptionUtils.getStackTrace(e)));
    }
  }

  public static boolean isSecret(String name, String value) {
    return SECRET_NAME.matcher(name).find()
        || !embeddedIn(value).isEmpty()
        || value.contains("PRIVATE KEY-----");
  }

  /** The draft with each secret that was typed out replaced by a reference to the environment. */
  static ScenarioDraft replacedByReferences(ScenarioDraft draft) {
    ScenarioDraft safe = draft;
    for (Map.Entry<String, OptionValue> setting : draft.settings().entrySet()) {
      if (holdsLiteralSecret(setting.getKey(), setting.getValue())) {
        String variable = setting.getKey().toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
        safe = safe.withSetting(setting.getKey(), setting.getValue().with(reference(variable)));
      }
    }
    for (Option option : Option.having(Option.Trait.SECRET)) {
      Optional<OptionValue> value = draft.get(option).filter(it -> holdsLiteralSecret("", it));
      String variable = URL_VARIABLES.get(option);
      Matcher url = URL_PASSWORD.matcher(value.map(OptionValue::text).orElse(""));
      if (value.isPresent() && variable != null && url.find()) {
        StringBuilder text = new StringBuilder(value.get().text());
        text.replace(url.start(1), url.end(1), reference(variable));
        safe = safe.with(option, value.get().with(text.toString()));
      }
      if (safe.get(option).filter(it -> holdsLiteralSecret("", it)).isPresent()) {
        // As in a command or a query, where the secret has no one place.
        safe = safe.with(option, reference(option.name()));
      }
    }
    return safe;
  }

  private static boolean holdsLiteralSecret(String name, OptionValue value) {
    if (!value.hasReference()) {
      return isSecret(name, value.text());
    }
    // In a JAAS line or a URL only some parts are secret, and those may be the references.
    List<String> parts = embeddedIn(value.text());
    if (parts.isEmpty() && SECRET_NAME.matcher(name).find()) {
      parts = List.of(value.text());
    }
    return parts.stream().anyMatch(part -> !OptionValue.REFERENCE.matcher(part).matches());
  }

  private static String reference(String variable) {
    return "${env:MQLAB_" + variable + "}";
  }

  private static List<String> embeddedIn(String text) {
    return Stream.of(
            ASSIGNED_SECRET,
            FLAGGED_SECRET,
            HEADER_SECRET,
            URL_PASSWORD,
            WORD_PASSWORD,
            DATABASE_SECRET)
        .flatMap(pattern -> pattern.matcher(text).results())
        .flatMap(match -> IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group))
        .filter(Objects::nonNull)
        .toList();
  }
}
