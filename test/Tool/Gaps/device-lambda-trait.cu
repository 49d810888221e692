// XFAIL: *
// RUN: launchcheck %s -- -arch=sm_90 --extended-lambda
// No trait of Clang's tells a __device__ lambda from another.
void run() {
  auto body = [] __device__() {};
  static_assert(__nv_is_extended_device_lambda_closure_type(decltype(body)));
}
