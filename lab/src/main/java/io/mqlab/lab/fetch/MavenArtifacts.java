package io.mqlab.lab.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Io;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Fetches from Maven Central, through the mirrors and proxies of the user's Maven settings. */
record MavenArtifacts(Cache cache, Fetcher fetcher) {

  List<Path> classPath(List<String> coordinates) {
    Path repository = cache.folder("maven");
    // The list is written last, so it stands only for a download that finished.
    Path list =
        cache
            .folder("class-paths")
            .resolve(UUID.nameUUIDFromBytes(coordinates.toString().getBytes(UTF_8)) + ".txt");
    try {
      if (Files.exists(list)) {
        List<Path> jars = Files.readAllLines(list).stream().map(repository::resolve).toList();
        if (jars.stream().allMatch(Files::exists)) {
          return jars;
        }
      }
      List<Path> jars = fetcher.fetch(coordinates.get(0), () -> resolve(coordinates, repository));
      Path partial = Files.createTempFile(list.getParent(), "list", ".partial");
      Files.write(
          partial, jars.stream().map(jar -> repository.relativize(jar).toString()).toList());
      Files.move(partial, list, StandardCopyOption.ATOMIC_MOVE);
      return jars;
    } catch (IOException e) {
      throw Io.failure("use the cache " + cache.path(), e);
    }
  }

  private static List<Path> resolve(List<String> coordinates, Path repository) {
    ContextOverrides overrides =
        ContextOverrides.create()
            .withUserSettings(true)
            .withLocalRepositoryOverride(repository)
            .checksumPolicy(ContextOverrides.ChecksumPolicy.FAIL)
            // Otherwise one failed download would be remembered for a day.
            .snapshotUpdatePolicy(ContextOverrides.SnapshotUpdatePolicy.ALWAYS)
            .ignoreArtifactDescriptorRepositories(true)
            .build();
    try (Context maven = Runtimes.INSTANCE.getRuntime().create(overrides)) {
      CollectRequest wanted = new CollectRequest().setRepositories(maven.remoteRepositories());
      coordinates.forEach(
          each -> wanted.addDependency(new Dependency(new DefaultArtifact(each), "runtime")));
      return maven
          .repositorySystem()
          .resolveDependencies(maven.repositorySystemSession(), new DependencyRequest(wanted, null))
          .getArtifactResults()
          .stream()
          .map(result -> result.getArtifact().getFile().toPath())
          .toList();
    } catch (DependencyResolutionException e) {
      throw new CannotRunException(
          "cannot fetch %s: %s. Check the version and the network, or give --broker-home."
              .formatted(coordinates.get(0), Causes.rootMessage(e)),
          e);
    }
  }
}
