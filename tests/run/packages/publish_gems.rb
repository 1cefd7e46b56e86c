# publish_gems.rb FOLDER: writes the gems that publish.py describes, below FOLDER/gems. Their specs need Ruby's Marshal.
require 'digest'
require 'fileutils'
require 'rubygems/package'

FileUtils.mkdir_p(%w[gems info quick/Marshal.4.8].map { |name| "#{ARGV[0]}/gems/#{name}" })
Dir.chdir("#{ARGV[0]}/gems")
versions = "---\n"
{ 'leader' => { '1.0.0' => ['follower'], '1.1.0' => ['follower'] }, 'follower' => { '1.2.0' => [] },
  'carrier' => { '1.0.0' => ['hijacked'] }, 'hijacked' => { '1.0.0' => [] } }.each do |name, releases|
  info = "---\n"
  releases.each do |version, needs|
    spec = Gem::Specification.new(name, version) { |own| needs.each { |need| own.add_dependency(need) } }
    file = Gem::Package.build(spec, true, false, "gems/#{spec.file_name}")
    File.binwrite("quick/Marshal.4.8/#{spec.full_name}.gemspec.rz", Gem.deflate(Marshal.dump(spec)))
    info += "#{version} #{needs.map { |need| "#{need}:>= 0" }.join(',')}|checksum:#{Digest::SHA256.file(file)}\n"
  end
  File.write("info/#{name}", info)
  versions += "#{name} #{releases.keys.join(',')} #{Digest::MD5.hexdigest(info)}\n"
end
File.write('versions', versions)
File.write('index.html', '')
