package io.mqlab.engine;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Causes;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.scenario.Target;
import io.mqlab.store.scenario.UserJars;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The broker plug-ins on the class path, and those in a jar of the user's. */
public final class PlugIns {
  // Loaded once: a class from a second loader would be another class.
  private static final Map<Path, List<Broker>> IN_JARS = new ConcurrentHashMap<>();

  private PlugIns() {}

  public static List<Broker> all() {
    return ServiceLoader.load(Broker.class, PlugIns.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }

  /** Runs the jar's code, so the user must have asked for it. */
  public static List<Broker> all(Optional<Path> plugIn) {
    List<Broker> brokers = new ArrayList<>(all());
    plugIn.ifPresent(jar -> brokers.addAll(IN_JARS.computeIfAbsent(jar, PlugIns::load)));
    return brokers;
  }

  public static Broker serving(Target target, Optional<Path> plugIn) {
    Map<String, Broker> known = new TreeMap<>();
    String wanted;
    if (target instanceof Target.Running url) {
      all(plugIn).forEach(broker -> broker.schemes().forEach(scheme -> known.put(scheme, broker)));
      wanted = url.scheme();
    } else {
      all(plugIn).forEach(broker -> known.put(broker.name(), broker));
      wanted = target.toString();
    }
    Broker broker = known.get(wanted);
    if (broker == null) {
      throw Names.unknown(
          target instanceof Target.Running ? "URL scheme" : "broker", wanted, known.keySet());
    }
    return broker;
  }

  private static List<Broker> load(Path jar) {
    ClassLoader loader = UserJars.loader(List.of(jar), PlugIns.class.getClassLoader());
    List<Broker> found;
    try {
      found =
          ServiceLoader.load(Broker.class, loader).stream()
              .filter(provider -> loader.equals(provider.type().getClassLoader()))
              .map(ServiceLoader.Provider::get)
              .toList();
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new BadInputException("cannot load the plug-in " + jar + ": " + Causes.root(e), e);
    }
    if (found.isEmpty()) {
      throw new BadInputException(
          jar + " is no plug-in: it names no class in META-INF/services/" + Broker.class.getName());
    }
    for (Broker builtIn : all()) {
      for (Broker broker : found) {
        if (broker.name().equals(builtIn.name())
            || !Collections.disjoint(broker.schemes(), builtIn.schemes())) {
          throw new BadInputException(
              jar + " takes the name or a URL scheme of the built-in " + builtIn.name() + ".");
        }
      }
    }
    return found;
  }
}
