package dev.belfry.internal.mapping;

import dev.belfry.model.JobSpec;
import java.lang.reflect.Modifier;

/** Checks a job's class as a node would find it, before the job is stored. */
public final class JobClassValidator {
  private final ClassLoader loader;
  private final HandlerRegistry handlers;

  public JobClassValidator(ClassLoader loader) {
    this.loader = loader;
    handlers = new HandlerRegistry(loader, name -> {});
  }

  /**
   * Returns the spec with the flags that its class's annotations set. The class is not initialised.
   *
   * @throws IllegalArgumentException if Quartz's job factory could not instantiate the job
   */
  public JobSpec describe(JobSpec spec) {
    String name = spec.handler();
    JobClass jobClass = handlers.findClass(name);
    if (jobClass == null) {
      boolean present = loader.getResource(name.replace('.', '/') + ".class") != null;
      throw createRejection(
          name,
          present
              ? "does not implement org.quartz.Job, or cannot be loaded by this Java"
              : "was not found");
    }
    jobClass.checkSupported();
    try {
      Class<?> type = jobClass.type().getConstructor().getDeclaringClass();
      if (Modifier.isAbstract(type.getModifiers()) || !Modifier.isPublic(type.getModifiers())) {
        throw createRejection(name, "must be public and not abstract");
      }
    } catch (NoSuchMethodException e) {
      throw createRejection(name, "needs a public constructor without parameters");
    } catch (LinkageError e) {
      throw createRejection(name, "cannot be loaded: " + e);
    }
    return new JobSpec(
        name, spec.recover(), jobClass.nonConcurrent(), jobClass.persistData(), spec.options());
  }

  private static IllegalArgumentException createRejection(String name, String reason) {
    return new IllegalArgumentException("the job class " + name + " " + reason);
  }
}
