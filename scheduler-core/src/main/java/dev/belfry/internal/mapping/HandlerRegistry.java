package dev.belfry.internal.mapping;

import dev.belfry.model.Limits;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.spi.ClassLoadHelper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The handlers that this process can run: job classes, and instances registered by name. */
public final class HandlerRegistry {
  private static final Logger LOG = LoggerFactory.getLogger(HandlerRegistry.class);

  private record NamedHandler(Job instance, JobClass jobClass) {}

  private final ClassLoader loader;
  private final Consumer<String> onAdded;
  private final Map<String, NamedHandler> namedHandlers = new ConcurrentHashMap<>();
  private final Map<String, JobClass> classes = new ConcurrentHashMap<>();

  /** By the requested name, which a helper may resolve to a class of another name. */
  private final Map<String, JobClass> helperClasses = new ConcurrentHashMap<>();

  private volatile @Nullable ClassLoadHelper loadHelper;

  public HandlerRegistry(ClassLoader loader, Consumer<String> onAdded) {
    this.loader = loader;
    this.onAdded = onAdded;
  }

  /** As in Quartz, the helper is then asked first for each stored class name. */
  public void setLoadHelper(ClassLoadHelper helper) {
    loadHelper = helper;
  }

  public void register(String name, Job handler) {
    Limits.checkName("handler's name", name);
    JobClass jobClass = JobClass.of(handler.getClass());
    jobClass.checkSupported();
    namedHandlers.put(name, new NamedHandler(handler, jobClass));
    onAdded.accept(name);
  }

  /** Records a class that the caller passed, which the node's class loader may not see. */
  JobClass registerClass(Class<? extends Job> type) {
    JobClass jobClass = classes.get(type.getName());
    if (jobClass == null || jobClass.type() != type) {
      jobClass = JobClass.of(type);
      classes.put(type.getName(), jobClass);
      onAdded.accept(type.getName());
    }
    return jobClass;
  }

  public @Nullable Job findInstance(String name) {
    NamedHandler named = namedHandlers.get(name);
    return named == null ? null : named.instance();
  }

  /** The class whose annotations apply to a handler's runs on this node. */
  public @Nullable JobClass findEffectiveClass(String handler) {
    NamedHandler named = namedHandlers.get(handler);
    return named != null ? named.jobClass() : findClass(handler);
  }

  /** The job class of this name. It is not initialised, so naming another class runs no code. */
  public @Nullable JobClass findClass(String name) {
    if (namedHandlers.containsKey(name)) {
      return classes.get(name);
    }
    try {
      JobClass fromHelper = findWithHelper(name);
      JobClass known = fromHelper != null ? fromHelper : classes.get(name);
      if (known != null) {
        return known;
      }
      Class<?> type = Class.forName(name, false, loader);
      return Job.class.isAssignableFrom(type) ? registerClass(type.asSubclass(Job.class)) : null;
    } catch (ClassNotFoundException e) {
      return null;
    } catch (LinkageError | RuntimeException e) {
      LOG.warn("Job class {} cannot be loaded on this node: {}", name, e.toString());
      return null;
    }
  }

  private @Nullable JobClass findWithHelper(String name) {
    ClassLoadHelper helper = loadHelper;
    JobClass cached = helperClasses.get(name);
    if (helper == null || cached != null) {
      return cached;
    }
    try {
      Class<?> type = helper.loadClass(name, Job.class);
      if (!Job.class.isAssignableFrom(type)) {
        return null;
      }
      return helperClasses.computeIfAbsent(name, _ -> JobClass.of(type.asSubclass(Job.class)));
    } catch (ClassNotFoundException e) {
      return null;
    }
  }
}
