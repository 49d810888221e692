// Subscribes to CUPTI once CUDA has started, as torch.profiler does.
#include <cupti.h>

__global__ void kernel() {}

int main() {
  kernel<<<1, 1>>>();
  CUpti_SubscriberHandle subscriber;
  return cuptiSubscribe(&subscriber, [](void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *) {}, nullptr);
}
